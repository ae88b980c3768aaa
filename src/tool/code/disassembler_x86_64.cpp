#include <Zydis/Zydis.h>

#include <algorithm>
#include <array>

#include "tool/code/architectures.h"

namespace jloupe::tool {
namespace {

ZydisDecoder makeDecoder(bool is_minimal) {
  ZydisDecoder decoder;
  ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
  ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MINIMAL, is_minimal ? 1 : 0);
  return decoder;
}

ZydisFormatter makeFormatter(ZydisFormatterStyle style, bool forces_size) {
  ZydisFormatter formatter;
  ZydisFormatterInit(&formatter, style);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE, forces_size ? 1 : 0);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, 0);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SCALE_ONE, 0);
  ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS, ZYDIS_SIGNEDNESS_AUTO);
  for (const auto padding :
       {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE, ZYDIS_FORMATTER_PROP_ADDR_PADDING_RELATIVE,
        ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_FORMATTER_PROP_IMM_PADDING}) {
    ZydisFormatterSetProperty(&formatter, padding, ZYDIS_PADDING_DISABLED);
  }
  return formatter;
}

Flow flowOf(const ZydisDecodedInstruction& instruction) {
  switch (instruction.mnemonic) {
    case ZYDIS_MNEMONIC_CALL: return Flow::Call;
    case ZYDIS_MNEMONIC_JMP: return Flow::Jump;
    case ZYDIS_MNEMONIC_RET:
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_UD2: return Flow::Stop;
    default: return instruction.raw.imm[0].is_relative != 0 ? Flow::Branch : Flow::Next;
  }
}

struct Decoded {
  ZydisDecodedInstruction instruction;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;

  [[nodiscard]] std::span<const ZydisDecodedOperand> visible() const {
    return {operands.data(), instruction.operand_count_visible};
  }
};

std::optional<Decoded> decodeFully(std::string_view bytes) {
  static const ZydisDecoder kDecoder = makeDecoder(/*is_minimal=*/false);
  Decoded decoded{};
  const ZyanStatus status = ZydisDecoderDecodeFull(&kDecoder, bytes.data(), bytes.size(),
                                                   &decoded.instruction, decoded.operands.data());
  return ZYAN_SUCCESS(status) ? std::optional(decoded) : std::nullopt;
}

bool isMemoryAt(const ZydisDecodedOperand& operand, ZydisRegister base) {
  return operand.type == ZYDIS_OPERAND_TYPE_MEMORY && operand.mem.base == base &&
         operand.mem.index == ZYDIS_REGISTER_NONE;
}

bool isRegister(const ZydisDecodedOperand& operand, ZydisRegister name) {
  return operand.type == ZYDIS_OPERAND_TYPE_REGISTER && operand.reg.value == name;
}

std::optional<std::uint64_t> referenceOf(const Decoded& decoded, std::uint64_t address) {
  for (const ZydisDecodedOperand& operand : decoded.visible()) {
    if (isMemoryAt(operand, ZYDIS_REGISTER_RIP)) {
      return address + decoded.instruction.length + operand.mem.disp.value;
    }
    if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand.size == 64) {
      return operand.imm.value.u;
    }
  }
  return std::nullopt;
}

std::string_view idiomOf(const Decoded& decoded) {
  const ZydisDecodedOperand& first = decoded.operands[0];
  const ZydisDecodedOperand& second = decoded.operands[1];
  switch (decoded.instruction.mnemonic) {
    case ZYDIS_MNEMONIC_TEST: {
      // No field of an object is at offset 0, so this reads the polling page.
      const bool polls = isMemoryAt(first, first.mem.base) &&
                         isRegister(second, ZYDIS_REGISTER_EAX) &&
                         (first.mem.disp.value == 0 || first.mem.base == ZYDIS_REGISTER_RIP);
      return polls ? "safepoint poll" : "";
    }
    case ZYDIS_MNEMONIC_CMP: {
      const bool polls =
          isRegister(first, ZYDIS_REGISTER_RSP) && isMemoryAt(second, ZYDIS_REGISTER_R15);
      return polls ? "safepoint poll" : "";
    }
    case ZYDIS_MNEMONIC_MOV: {
      constexpr std::int64_t kPage = 4096;
      const bool bangs = isMemoryAt(first, ZYDIS_REGISTER_RSP) && first.mem.disp.value <= -kPage;
      return bangs ? "stack overflow check" : "";
    }
    default: return "";
  }
}

// Zydis writes "jnle" and "cmovz" where compilers and other disassemblers write "jg" and "cmove".
void useCommonConditionNames(std::string& text) {
  using Names = std::pair<std::string_view, std::string_view>;
  constexpr auto kConditions = std::to_array<Names>(
      {{"z", "e"}, {"nz", "ne"}, {"nb", "ae"}, {"nbe", "a"}, {"nl", "ge"}, {"nle", "g"}});
  for (const std::string_view stem : {"j", "set", "cmov"}) {
    if (!text.starts_with(stem)) continue;
    const std::string condition = text.substr(stem.size(), text.find(' ') - stem.size());
    const auto* row = std::ranges::find(kConditions, condition, &Names::first);
    if (row != kConditions.end()) text.replace(stem.size(), condition.size(), row->second);
  }
}

std::string formatInstruction(const Decoded& decoded, std::uint64_t address, Syntax syntax) {
  static const std::array kFormatters = {makeFormatter(ZYDIS_FORMATTER_STYLE_INTEL, false),
                                         makeFormatter(ZYDIS_FORMATTER_STYLE_INTEL, true),
                                         makeFormatter(ZYDIS_FORMATTER_STYLE_ATT, false),
                                         makeFormatter(ZYDIS_FORMATTER_STYLE_ATT, true)};
  if (decoded.instruction.mnemonic == ZYDIS_MNEMONIC_NOP)
    return "nop";  // Its operands are padding.
  const Flow flow = flowOf(decoded.instruction);
  const ZydisOperandType first = decoded.operands[0].type;
  // Zydis would not say how wide `div [rax]` is.
  const bool needs_size =
      flow == Flow::Next && decoded.visible().size() == 1 && first == ZYDIS_OPERAND_TYPE_MEMORY;
  std::array<char, 256> buffer{};
  ZydisFormatterFormatInstruction(
      &kFormatters.at(2 * std::size_t{syntax == Syntax::Att} + needs_size), &decoded.instruction,
      decoded.operands.data(), decoded.visible().size(), buffer.data(), buffer.size(), address,
      nullptr);
  std::string text = buffer.data();
  useCommonConditionNames(text);
  const bool is_indirect =
      (flow == Flow::Call || flow == Flow::Jump) && first != ZYDIS_OPERAND_TYPE_IMMEDIATE;
  if (syntax == Syntax::Att && is_indirect && text.find('*') == std::string::npos) {
    text.insert(text.rfind(' ') + 1, "*");
  }
  return text;
}

}  // namespace

std::vector<MachineInstruction> splitX86(std::string_view bytes, std::uint64_t address,
                                         std::span<const std::uint32_t> restarts) {
  static const ZydisDecoder kDecoder = makeDecoder(/*is_minimal=*/true);
  constexpr std::uint32_t kBytesInARow = 8;
  std::vector<MachineInstruction> instructions;
  auto restart = restarts.begin();
  std::size_t end = 0;
  for (std::uint32_t offset = 0; offset < bytes.size();) {
    const bool restarted = offset >= end;
    if (restarted) {
      while (restart != restarts.end() && *restart <= offset) ++restart;
      end = std::min(restart == restarts.end() ? bytes.size() : *restart, bytes.size());
    }
    ZydisDecodedInstruction decoded;
    if (ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&kDecoder, nullptr, bytes.data() + offset,
                                                   end - offset, &decoded))) {
      instructions.push_back({offset, decoded.length, flowOf(decoded), std::nullopt});
      offset += decoded.length;
      const auto& distance = decoded.raw.imm[0];
      if (distance.is_relative != 0)
        instructions.back().target = address + offset + distance.value.u;
      continue;
    }
    if (restarted || instructions.back().flow != Flow::Data ||
        instructions.back().size == kBytesInARow) {
      instructions.push_back({offset, 0, Flow::Data, std::nullopt});
    }
    ++instructions.back().size;
    ++offset;
  }
  return instructions;
}

Spelling spellX86(std::string_view bytes, std::uint64_t address, Syntax syntax) {
  const std::optional<Decoded> decoded = decodeFully(bytes);
  if (!decoded || decoded->instruction.length != bytes.size()) return spellAsData(bytes);
  Spelling spelling;
  spelling.text = formatInstruction(*decoded, address, syntax);
  spelling.reference = referenceOf(*decoded, address);
  spelling.idiom = idiomOf(*decoded);
  return spelling;
}

std::uint32_t sizeOfOverwrittenEntry(std::string_view entry) {
  // The jump has five bytes. `mov [rsp-0x14000], eax` and `sub rsp, 0x18` have seven there.
  constexpr std::uint32_t kSize = 7;
  if (entry.size() < kSize || entry[0] != '\xe9') return 0;
  return entry[6] == '\xff' || (entry[5] == 0 && entry[6] == 0) ? kSize : 0;
}

std::optional<std::uint64_t> pointerOfTrampoline(std::string_view bytes, std::uint64_t address) {
  std::optional<Decoded> decoded = decodeFully(bytes);
  if (decoded && decoded->instruction.mnemonic == ZYDIS_MNEMONIC_ENDBR64) {
    address += decoded->instruction.length;
    decoded = decodeFully(bytes.substr(decoded->instruction.length));
  }
  if (!decoded || decoded->instruction.mnemonic != ZYDIS_MNEMONIC_JMP) return std::nullopt;
  return referenceOf(*decoded, address);
}

}  // namespace jloupe::tool
