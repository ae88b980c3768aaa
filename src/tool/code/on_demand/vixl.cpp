#include <aarch64/decoder-aarch64.h>
#include <aarch64/disasm-aarch64.h>

#include <cinttypes>

#include "tool/code/on_demand/parts.h"

namespace jloupe::tool {
namespace {

// Writes "0x7f3a10" where VIXL would write "#+0x10 (addr 0x7f3a10)".
class ArmSpeller : public vixl::aarch64::Disassembler {
 public:
  ArmSpeller() { decoder_.AppendVisitor(this); }

  Spelling spell(std::uint32_t word, std::uint64_t address) {
    word_ = word;
    reference_.reset();
    const auto* instruction = reinterpret_cast<const vixl::aarch64::Instruction*>(&word_);
    MapCodeAddress(static_cast<std::int64_t>(address), instruction);
    decoder_.Decode(instruction);
    std::string text = GetOutput();
    if (const std::size_t twice = text.find("  "); twice != std::string::npos) text.erase(twice, 1);
    if (const std::size_t pc = text.find(", pc"); pc != std::string::npos) {
      text.erase(pc + 1, text.rfind(' ') - pc - 1);
    }
    if (text.ends_with(')')) text.erase(std::min(text.rfind(" ("), text.size()));  // In decimal.
    return {std::move(text), reference_, {}};
  }

 protected:
  void AppendPCRelativeOffsetToOutput(const vixl::aarch64::Instruction* /*instruction*/,
                                      std::int64_t /*offset*/) override {}

  void AppendCodeRelativeAddressToOutput(const vixl::aarch64::Instruction* /*instruction*/,
                                         const void* place) override {
    reference_ = static_cast<std::uint64_t>(CodeRelativeAddress(place));
    AppendToOutput("0x%" PRIx64, *reference_);
  }

 private:
  vixl::aarch64::Decoder decoder_;
  std::uint32_t word_ = 0;
  std::optional<std::uint64_t> reference_;
};

}  // namespace

Spelling spellWithVixl(std::uint32_t word, std::uint64_t address) {
  static ArmSpeller speller;
  return speller.spell(word, address);
}

}  // namespace jloupe::tool
