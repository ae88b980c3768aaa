// Runs DWARF call frame programs (DWARF 5, section 6.4.2) for the registers that a walk needs.

#include "agent/native/unwind_rule.h"

#include <cstddef>
#include <optional>

#include "agent/arch/elf_numbers.h"
#include "agent/native/dwarf_reader.h"
#include "agent/native/eh_frame.h"

namespace jloupe::agent {
namespace {

using Kind = UnwindRule::Kind;

enum Opcode : std::uint8_t {
  kNop = 0x00,
  kSetLoc = 0x01,
  kAdvanceLoc1 = 0x02,
  kAdvanceLoc2 = 0x03,
  kAdvanceLoc4 = 0x04,
  kOffsetExtended = 0x05,
  kRestoreExtended = 0x06,
  kUndefined = 0x07,
  kSameValue = 0x08,
  kRegister = 0x09,
  kRememberState = 0x0a,
  kRestoreState = 0x0b,
  kDefCfa = 0x0c,
  kDefCfaRegister = 0x0d,
  kDefCfaOffset = 0x0e,
  kDefCfaExpression = 0x0f,
  kExpression = 0x10,
  kOffsetExtendedSf = 0x11,
  kDefCfaSf = 0x12,
  kDefCfaOffsetSf = 0x13,
  kValOffset = 0x14,
  kValOffsetSf = 0x15,
  kValExpression = 0x16,
  kToggleSignature = 0x2d,  // Of the return address, on CPUs that sign it.
  kGnuArgsSize = 0x2e,
  kGnuNegativeOffsetExtended = 0x2f,
  // kAdvanceLoc, kOffset and kRestore hold an operand in their low six bits.
  kAdvanceLoc = 0x40,
  kOffset = 0x80,
  kRestore = 0xc0,
};

constexpr std::uint8_t kOpDeref = 0x06;
constexpr std::uint8_t kOpLit0 = 0x30;
constexpr std::uint8_t kOpBreg0 = 0x70;

constexpr std::size_t kReturnAddress = arch::kPreservedRegisters.size();
constexpr std::size_t kColumns = kReturnAddress + 1;

// None for a number that names no general register.
arch::Register registerOf(std::uint64_t number) {
  return number < arch::kByDwarfNumber.size() ? arch::kByDwarfNumber[number] : arch::Register::None;
}

// kColumns for a register that is not followed.
std::size_t columnOf(std::uint64_t dwarf_register) {
  if (dwarf_register == arch::kDwarfReturnAddress) return kReturnAddress;
  for (std::size_t i = 0; i < kReturnAddress; ++i) {
    if (arch::kPreservedRegisters[i] == registerOf(dwarf_register)) return i;
  }
  return kColumns;
}

enum class Where : std::uint8_t { Same, Undefined, Elsewhere, FromCfa, FromFp };
enum class Cfa : std::uint8_t { Unknown, Register, Computed, Loaded };

struct Row {
  std::int32_t cfa_offset = 0;
  std::array<std::int16_t, kColumns> offsets{};
  std::array<Where, kColumns> places{};
  Cfa cfa = Cfa::Unknown;
  arch::Register cfa_register{};
};

class Interpreter {
 public:
  Interpreter(const FrameDescription& description, Address pc)
      : description_(description), pc_(pc), location_(description.function.begin) {}

  // The row that holds at the pc, or null if the programs are not understood.
  const Row* run() {
    if (!run(description_.common_program)) return nullptr;
    initial_ = row_;
    return run(description_.program) ? &row_ : nullptr;
  }

 private:
  bool run(AddressRange program) {
    // Only padding has this many in a row, or unreadable memory, where each read costs a fault.
    constexpr int kMaxNops = 16;
    reader_.moveTo(program.begin);
    for (int nops = 0; nops < kMaxNops && reader_.position() < program.end && location_ <= pc_;) {
      const std::uint8_t opcode = reader_.byte();
      nops = opcode == kNop ? nops + 1 : 0;
      if (!execute(opcode)) return false;
    }
    return reader_.position() <= program.end;
  }

  bool execute(std::uint8_t opcode) {
    const std::uint8_t operand = opcode & 0x3f;
    switch (opcode == operand ? opcode : opcode - operand) {
      case kNop:
      case kToggleSignature: return true;
      case kGnuArgsSize: reader_.unsignedLeb(); return true;
      case kSetLoc: location_ = reader_.address(description_.address_encoding); return true;
      case kAdvanceLoc: return advance(operand);
      case kAdvanceLoc1: return advance(reader_.byte());
      case kAdvanceLoc2: return advance(reader_.fixed<std::uint16_t>());
      case kAdvanceLoc4: return advance(reader_.fixed<std::uint32_t>());
      case kRememberState:
        if (depth_ == remembered_.size()) return false;
        remembered_[depth_++] = row_;
        return true;
      case kRestoreState:
        if (depth_ == 0) return false;
        row_ = remembered_[--depth_];
        return true;
      case kDefCfa:
      case kDefCfaSf:
        row_.cfa = Cfa::Register;
        setCfaRegister(reader_.unsignedLeb());
        return setCfaOffset(opcode == kDefCfa ? reader_.unsignedLeb()
                                              : scaled(reader_.signedLeb()));
      case kDefCfaRegister: return setCfaRegister(reader_.unsignedLeb());
      case kDefCfaOffset: return setCfaOffset(reader_.unsignedLeb());
      case kDefCfaOffsetSf: return setCfaOffset(scaled(reader_.signedLeb()));
      case kDefCfaExpression: return readCfaExpression();
      case kOffset: return executeOnColumn(kOffsetExtended, columnOf(operand));
      case kRestore: return executeOnColumn(kRestoreExtended, columnOf(operand));
      default: return executeOnColumn(opcode, columnOf(reader_.unsignedLeb()));
    }
  }

  bool executeOnColumn(std::uint8_t opcode, std::size_t column) {
    switch (opcode) {
      case kOffsetExtended: return place(column, Where::FromCfa, scaled(reader_.unsignedLeb()));
      case kOffsetExtendedSf: return place(column, Where::FromCfa, scaled(reader_.signedLeb()));
      case kGnuNegativeOffsetExtended:
        return place(column, Where::FromCfa, scaled(-reader_.unsignedLeb()));
      case kRestoreExtended:
        return column == kColumns ||
               place(column, initial_.places[column], initial_.offsets[column]);
      case kUndefined: return place(column, Where::Undefined, 0);
      case kSameValue: return place(column, Where::Same, 0);
      case kRegister:
      case kValOffset:
      case kValOffsetSf: reader_.unsignedLeb(); return place(column, Where::Elsewhere, 0);
      case kExpression:
      case kValExpression: {
        const Address end = readExpressionEnd();
        const bool from_fp = registerOf(reader_.byte() - kOpBreg0) == arch::kFp;
        const std::int64_t offset = reader_.signedLeb();
        const bool understood = opcode == kExpression && from_fp && reader_.position() == end;
        reader_.moveTo(end);
        return place(column, understood ? Where::FromFp : Where::Elsewhere, offset);
      }
      default: return false;
    }
  }

  // Understands three forms: `register + offset`, a load from there, and the one of the PLT.
  bool readCfaExpression() {
    const Address end = readExpressionEnd();
    row_.cfa = Cfa::Register;
    setCfaRegister(static_cast<std::uint8_t>(reader_.byte() - kOpBreg0));
    std::uint64_t offset = reader_.signedLeb();
    const Address rest = reader_.position();
    Cfa form = Cfa::Unknown;
    if (rest == end) {
      form = Cfa::Computed;
    } else if (rest + 1 == end && reader_.byte() == kOpDeref) {
      form = Cfa::Loaded;
    } else if (rest + 9 == end && isPltTerm(rest)) {
      form = Cfa::Computed;
      if ((pc_ & 15) + kOpLit0 >= peek<std::uint8_t>(rest + 4)) offset += kWord;
    }
    setCfaOffset(offset);
    if (row_.cfa == Cfa::Register) row_.cfa = form;
    reader_.moveTo(end);
    return true;
  }

  // `+ (((pc & 15) >= N) << 3)`: an entry pushes a word at its byte N.
  static bool isPltTerm(Address at) {
    constexpr std::uint32_t kPcAnd15 = 0x1a3f0000 | (kOpBreg0 + arch::kDwarfReturnAddress);
    constexpr std::uint32_t kAtLeastShiftAdd = 0x2224332a;
    return peek<std::uint32_t>(at) == kPcAnd15 && (peek<std::uint8_t>(at + 4) & 0xf0) == kOpLit0 &&
           peek<std::uint32_t>(at + 5) == kAtLeastShiftAdd;
  }

  Address readExpressionEnd() {
    const auto size = static_cast<std::uint32_t>(reader_.unsignedLeb());
    return reader_.position() + size;
  }

  [[nodiscard]] std::uint64_t scaled(std::uint64_t factor) const {
    return factor * static_cast<std::uint64_t>(description_.data_alignment);
  }

  bool advance(std::uint64_t delta) {
    location_ += delta * description_.code_alignment;
    return true;
  }

  bool setCfaRegister(std::uint64_t number) {
    row_.cfa_register = registerOf(number);
    if (row_.cfa != Cfa::Register || row_.cfa_register == arch::Register::None)
      row_.cfa = Cfa::Unknown;
    return true;
  }

  bool setCfaOffset(std::uint64_t offset) {
    row_.cfa_offset = static_cast<std::int32_t>(offset);
    if (row_.cfa != Cfa::Register || row_.cfa_offset != static_cast<std::int64_t>(offset)) {
      row_.cfa = Cfa::Unknown;
    }
    return true;
  }

  bool place(std::size_t column, Where where, std::uint64_t bits) {
    if (column == kColumns) return true;
    const auto offset = static_cast<std::int64_t>(bits);
    const bool fits = offset > UnwindRule::kLostValue && offset < UnwindRule::kSameValue;
    row_.places[column] = fits ? where : Where::Elsewhere;
    row_.offsets[column] = static_cast<std::int16_t>(offset);
    return true;
  }

  const FrameDescription& description_;
  Address pc_;
  Address location_;
  DwarfReader reader_{0};
  Row row_;
  Row initial_;
  std::array<Row, 3> remembered_;  // Compilers nest one deep.
  std::uint8_t depth_ = 0;
};

// A return address that the call has pushed stays just below the CFA. One from the link register is
// still there, or wherever the function has saved it.
std::optional<std::int16_t> placeOfReturnAddress(const Row& row) {
  const Where where = row.places[kReturnAddress];
  const std::int16_t offset = row.offsets[kReturnAddress];
  if (arch::kHasLink && where == Where::Same) return UnwindRule::kSameValue;
  const bool is_possible = arch::kHasLink || offset == -static_cast<int>(arch::kPushedByCall);
  return where == Where::FromCfa && is_possible ? std::optional(offset) : std::nullopt;
}

void fillRule(const Row& row, UnwindRule& rule) {
  if (row.places[kReturnAddress] == Where::Undefined) {
    rule.kind = Kind::ThreadRoot;
    return;
  }
  const std::optional<std::int16_t> return_address = placeOfReturnAddress(row);
  if (row.cfa == Cfa::Unknown || !return_address) return;
  rule.return_address = *return_address;
  rule.kind = row.cfa == Cfa::Loaded ? Kind::Realigned : Kind::Offset;
  rule.cfa_register = row.cfa_register;
  rule.cfa_offset = row.cfa_offset;
  const Where base = row.cfa == Cfa::Loaded ? Where::FromFp : Where::FromCfa;
  for (std::size_t i = 0; i < rule.saved.size(); ++i) {
    if (row.places[i] == base) {
      rule.saved[i] = row.offsets[i];
    } else {
      rule.saved[i] =
          row.places[i] == Where::Same ? UnwindRule::kSameValue : UnwindRule::kLostValue;
    }
  }
}

// Apart from the search, so that the two do not need stack at the same time.
[[gnu::noinline]] void interpret(const FrameDescription& description, Address pc,
                                 UnwindRule& rule) {
  Interpreter interpreter(description, pc);
  if (const Row* row = interpreter.run(); row != nullptr) fillRule(*row, rule);
}

}  // namespace

UnwindRule findUnwindRule(const Library& library, Address pc) {
  UnwindRule rule;
  rule.function_offset = static_cast<std::uint32_t>(pc - library.bias);
  FrameDescription description;
  if (!findFrameDescription(library.eh_frame_hdr, pc, description)) return rule;
  rule.function_offset = static_cast<std::uint32_t>(description.function.begin - library.bias);
  if (description.is_signal_frame) {
    rule.kind = Kind::SignalFrame;
  } else {
    interpret(description, pc, rule);
  }
  return rule;
}

}  // namespace jloupe::agent
