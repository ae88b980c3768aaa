#include "agent/hotspot/inlining/bytecodes.h"

#include <string_view>

namespace jloupe::agent {
namespace {

// Sixteen opcodes to a row. From 203 on they are HotSpot's own, and one that stands for a pair
// has the length of the first of the two. '?' is a length that the opcode does not tell.
constexpr std::string_view kBytecodeLengths =
    "1111111111111111"
    "2323322222111111"
    "1111111111111111"
    "1111112222211111"
    "1111111111111111"
    "1111111111111111"
    "1111111111111111"
    "1111111111111111"
    "1111311111111111"
    "1111111113333333"
    "3333333332??1111"
    "1133333335532311"
    "3311?43355?33333"
    "3333333333331111"
    "2223??23133312??"
    "????????????????";

constexpr std::uint8_t kIinc = 132;
constexpr std::uint8_t kTableSwitch = 170;
constexpr std::uint8_t kLookupSwitch = 171;
constexpr std::uint8_t kInvokeVirtual = 182;
constexpr std::uint8_t kInvokeSpecial = 183;
constexpr std::uint8_t kInvokeStatic = 184;
constexpr std::uint8_t kInvokeInterface = 185;
constexpr std::uint8_t kInvokeDynamic = 186;
constexpr std::uint8_t kWide = 196;
constexpr std::uint8_t kWideGoto = 200;
constexpr std::uint8_t kBreakpoint = 202;  // It may stand for any bytecode.
constexpr std::uint8_t kFastInvokeFinal = 227;
constexpr std::uint8_t kFastLinearSwitch = 228;
constexpr std::uint8_t kFastBinarySwitch = 229;
constexpr std::uint8_t kInvokeHandle = 233;

}  // namespace

BytecodeReader::BytecodeReader(const VmLayout& vm, Address method)
    : vm_(vm),
      const_method_(vm.method.const_method.of(method)),
      code_(const_method_ + vm.method.const_method_size),
      size_(vm.method.code_size.of(const_method_)) {}

bool BytecodeReader::next() {
  const std::int64_t step = index_ < 0 ? 1 : length();
  if (step <= 0 || step >= size_ - index_) return false;
  index_ += static_cast<std::int32_t>(step);
  opcode_ = peek<std::uint8_t>(code_ + index_);
  if (opcode_ > kBreakpoint && !vm_.has_known_own_bytecodes) opcode_ = kBreakpoint;
  return true;
}

// The operands of a switch are aligned, and big-endian.
std::int64_t BytecodeReader::switchOperand(int number) const {
  const Address operand = code_ + ((index_ + 4) & ~3) + Address{4} * number;
  return static_cast<std::int32_t>(__builtin_bswap32(peek<std::uint32_t>(operand)));
}

// Not positive if it is unknown.
std::int64_t BytecodeReader::length() const {
  const std::int64_t padded_opcode = 4 - index_ % 4;
  switch (opcode_) {
    case kWide: return peek<std::uint8_t>(code_ + index_ + 1) == kIinc ? 6 : 4;
    case kTableSwitch: return padded_opcode + 12 + 4 * (switchOperand(2) - switchOperand(1) + 1);
    case kLookupSwitch:
    case kFastLinearSwitch:
    case kFastBinarySwitch: return padded_opcode + 8 + 8 * switchOperand(1);
    default: return kBytecodeLengths[opcode_] == '?' ? 0 : kBytecodeLengths[opcode_] - '0';
  }
}

BytecodeKind BytecodeReader::kind() const {
  switch (opcode_) {
    case 108 ... 109:  // idiv, ldiv
    case 112 ... 113:  // irem, lrem
      return BytecodeKind::IntegerDivision;
    case 110 ... 111:  // fdiv, ddiv
    case 114 ... 115:  // frem, drem
      return BytecodeKind::FloatDivision;
    case kInvokeVirtual ... kInvokeDynamic:
    case kFastInvokeFinal:
    case kInvokeHandle: return BytecodeKind::Call;
    case 83:           // aastore
    case 179:          // putstatic
    case 181:          // putfield
    case 187 ... 189:  // new, newarray, anewarray
    case 194 ... 195:  // monitorenter, monitorexit
    case 211 ... 219:  // putfield of each type
    case 235:          // putfield in a shared archive
      return BytecodeKind::Ordering;
    default: return length() > 0 ? BytecodeKind::Plain : BytecodeKind::Unknown;
  }
}

// The JVM has replaced the operand by the index of an entry in the call cache, in native order.
Address BytecodeReader::entryOfCall() const {
  if (!vm_.call_cache || kind() != BytecodeKind::Call || opcode_ == kInvokeDynamic ||
      opcode_ == kInvokeHandle) {
    return 0;
  }
  const CallCacheLayout& layout = *vm_.call_cache;
  const Address cache = layout.cache_of_pool.of(vm_.method.constants.of(const_method_));
  return (layout.array ? layout.array->of(cache) : cache) + layout.first_entry +
         peek<std::uint16_t>(code_ + index_ + 1) * layout.entry_size;
}

Address BytecodeReader::callee() const {
  constexpr Address kLargestTableIndex = 0xffff;
  const Address entry = entryOfCall();
  if (entry == 0) return 0;
  const CallCacheLayout& layout = *vm_.call_cache;
  const bool is_direct = opcode_ == kInvokeStatic || opcode_ == kInvokeSpecial;
  const Address method = (is_direct ? layout.direct_method : layout.virtual_method).of(entry);
  return method > kLargestTableIndex ? method : 0;
}

std::uint16_t BytecodeReader::poolIndex() const {
  const Address entry = entryOfCall();
  return entry != 0 && vm_.call_cache->pool_index ? vm_.call_cache->pool_index->of(entry) : 0;
}

// A branch's first operand has the sign of its offset.
bool BytecodeReader::jumpsBack() const {
  constexpr std::uint8_t kFirstIf = 153, kGoto = 167, kIfNull = 198;
  const bool is_branch =
      (opcode_ >= kFirstIf && opcode_ <= kGoto) || (opcode_ >= kIfNull && opcode_ <= kWideGoto);
  return is_branch && peek<std::int8_t>(code_ + index_ + 1) < 0;
}

bool BytecodeReader::jumpsBackOver(std::int32_t bytecode_index) const {
  if (index_ < bytecode_index || !jumpsBack()) return false;
  const Address operand = code_ + index_ + 1;
  const std::int64_t offset =
      opcode_ == kWideGoto
          ? static_cast<std::int32_t>(__builtin_bswap32(peek<std::uint32_t>(operand)))
          : static_cast<std::int16_t>(__builtin_bswap16(peek<std::uint16_t>(operand)));
  return index_ + offset <= bytecode_index;
}

bool BytecodeReader::hasOneTarget() const {
  return opcode_ == kInvokeStatic || opcode_ == kInvokeSpecial ||
         (opcode_ != kInvokeInterface && callee() != 0);
}

}  // namespace jloupe::agent
