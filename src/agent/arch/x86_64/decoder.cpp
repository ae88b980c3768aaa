#include "agent/arch/x86_64/decoder.h"

#include <string_view>

namespace jloupe::agent::arch {
namespace {

// What follows each opcode, sixteen to a row:
//   .  nothing     m  ModRM              b  1 byte       B  ModRM, 1 byte
//   w  2 bytes     z  2 or 4 bytes       Z  ModRM, 2 or 4 bytes
//   e  3 bytes     d  4 bytes            v  2, 4 or 8 bytes     a  an address
//   t  ModRM, and for `test` 1 byte      T  ModRM, and for `test` 2 or 4 bytes
//   r  ModRM that names registers whatever its mode
//   x  ModRM, and for SSE4a's `extrq` and `insertq` 2 bytes
//   p  it is a prefix                    !  invalid, or an escape to another map
constexpr std::string_view kOneByteForms =
    "mmmmbz!!mmmmbz!!"
    "mmmmbz!!mmmmbz!!"
    "mmmmbzp!mmmmbzp!"
    "mmmmbzp!mmmmbzp!"
    "pppppppppppppppp"
    "................"
    "!!!mppppzZbB...."
    "bbbbbbbbbbbbbbbb"
    "BZ!Bmmmmmmmmmmmm"
    "..........!....."
    "aaaa....bz......"
    "bbbbbbbbvvvvvvvv"
    "BBw.!!BZe.w..b!."
    "mmmm!!!.mmmmmmmm"
    "bbbbbbbbdd!b...."
    "p.pp..tT......mm";

constexpr std::string_view kTwoByteForms =
    "mmmm!.....!.!m.!"
    "mmmmmmmmmmmmmmmm"
    "rrrr!!!!mmmmmmmm"
    "......!.!!!!!!!!"
    "mmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmm"
    "BBBBmmm.xm!!mmmm"
    "dddddddddddddddd"
    "mmmmmmmmmmmmmmmm"
    "...mBmmm...mBmmm"
    "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........"
    "mmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmm"
    "mmmmmmmmmmmmmmmm";

constexpr std::size_t kMaxLength = 15;

bool hasModRm(char form) {
  switch (form) {
    case 'm':
    case 'B':
    case 'Z':
    case 't':
    case 'T':
    case 'r':
    case 'x': return true;
    default: return false;
  }
}

class Decoder {
 public:
  explicit Decoder(std::span<const std::uint8_t, kInstructionWindow> bytes) : bytes_(bytes) {}

  Decoded decode() {
    const char form = readOpcode(readPrefixes());
    if (form == '!') return {};
    result_.is_64_bit = (rex_ & kRexW) != 0;
    if (hasModRm(form)) {
      readOperands(form);
    } else {
      result_.reg = extended(result_.opcode, kRexB);
    }
    result_.immediate = readSigned(immediateSize(form));
    if (position_ > kMaxLength) return {};
    result_.length = static_cast<std::uint8_t>(position_);
    return result_;
  }

 private:
  static constexpr std::uint8_t kRexW = 8;
  static constexpr std::uint8_t kRexR = 4;
  static constexpr std::uint8_t kRexX = 2;
  static constexpr std::uint8_t kRexB = 1;

  std::uint8_t next() { return bytes_[position_++ % kInstructionWindow]; }

  std::int64_t readSigned(int size) {
    if (size == 0) return 0;
    std::uint64_t value = 0;
    for (int index = 0; index < size; ++index) value |= std::uint64_t{next()} << (8 * index);
    const int unused = 64 - 8 * size;
    return static_cast<std::int64_t>(value << unused) >> unused;
  }

  [[nodiscard]] Register extended(int bits, std::uint8_t rex_bit) const {
    return static_cast<Register>((bits & 7) | ((rex_ & rex_bit) != 0 ? 8 : 0));
  }

  // Returns the first byte that is no prefix.
  std::uint8_t readPrefixes() {
    std::uint8_t byte = next();
    for (; kOneByteForms[byte] == 'p' && position_ <= kMaxLength; byte = next()) {
      rex_ = (byte & 0xf0) == 0x40 ? byte : 0;
      short_operand_ |= byte == 0x66;
      repeat_not_equal_ |= byte == 0xf2;
      short_address_ |= byte == 0x67;
    }
    return byte;
  }

  char readOpcode(std::uint8_t first) {
    switch (first) {
      case 0x0f: return readEscapedOpcode();
      case 0xc5: return readVectorOpcode(1, 1);
      case 0xc4: return readVectorOpcode(next() & 0x1f, 1);
      case 0x62: return readVectorOpcode(next() & 7, 2);
      default: result_.opcode = first; return kOneByteForms[first];
    }
  }

  char readEscapedOpcode() {
    const std::uint8_t second = next();
    if (second == 0x38 || second == 0x3a) {
      result_.map = Decoded::Map::Other;
      result_.opcode = next();
      return second == 0x3a ? 'B' : 'm';
    }
    result_.map = Decoded::Map::TwoByte;
    result_.opcode = second;
    return kTwoByteForms[second];
  }

  char readVectorOpcode(int map, int prefix_bytes_left) {
    constexpr std::uint8_t kVzeroupper = 0x77;
    position_ += prefix_bytes_left;
    result_.map = Decoded::Map::Other;
    result_.opcode = next();
    if (map == 1 && result_.opcode == kVzeroupper) return '.';
    return map == 3 || (map == 1 && kTwoByteForms[result_.opcode] == 'B') ? 'B' : 'm';
  }

  void readOperands(char form) {
    const std::uint8_t modrm = next();
    const int mode = modrm >> 6;
    result_.reg = extended(modrm >> 3, kRexR);
    result_.other = extended(modrm, kRexB);
    if (mode == 3 || form == 'r') return;

    result_.has_memory_operand = true;
    int base = modrm & 7;
    if (base == 4) {
      const std::uint8_t sib = next();
      base = sib & 7;
      result_.other = extended(sib, kRexB);
      result_.has_index = extended(sib >> 3, kRexX) != Register::Rsp;
    }
    const bool has_no_base = mode == 0 && base == 5;
    if (has_no_base) result_.other = Register::None;
    const int size = mode == 2 || has_no_base ? 4 : mode;
    result_.displacement = static_cast<std::int32_t>(readSigned(size));
  }

  [[nodiscard]] int immediateSize(char form) const {
    const int full = short_operand_ && !result_.is_64_bit ? 2 : 4;
    const bool is_test = result_.operation() < 2;
    switch (form) {
      case 'b':
      case 'B': return 1;
      case 'w': return 2;
      case 'e': return 3;
      case 'd': return 4;
      case 'z':
      case 'Z': return full;
      case 'v': return result_.is_64_bit ? 8 : full;
      case 'a': return short_address_ ? 4 : 8;
      case 't': return is_test ? 1 : 0;
      case 'T': return is_test ? full : 0;
      case 'x': return short_operand_ || repeat_not_equal_ ? 2 : 0;
      default: return 0;
    }
  }

  std::span<const std::uint8_t, kInstructionWindow> bytes_;
  std::size_t position_ = 0;
  std::uint8_t rex_ = 0;
  bool short_operand_ = false;
  bool short_address_ = false;
  bool repeat_not_equal_ = false;
  Decoded result_;
};

}  // namespace

Decoded decodeInstruction(std::span<const std::uint8_t, kInstructionWindow> bytes) {
  return Decoder(bytes).decode();
}

}  // namespace jloupe::agent::arch
