#include "tool/analysis/code/logged_code.h"

#include <algorithm>
#include <map>

#include "tool/analysis/code/listing.h"

namespace jloupe::tool {
namespace {

using Instructions = std::span<const MachineInstruction>;

std::uint32_t endOfInstruction(const MachineInstruction& instruction) {
  return instruction.offset + instruction.size;
}

// hsdis puts a comment at its instruction. Without hsdis it stands at a group of four bytes, in
// which several x86 instructions may end or start. A call has the best claim, then the longest.
class CommentPlaces {
 public:
  explicit CommentPlaces(const Code& code) : reach_(code.bytes.empty() ? 1 : 4) {
    Code bare = code;
    bare.records.clear();
    // Nor is a label at an instruction's first byte, unless that is the first of a group.
    if (!code.bytes.empty()) bare.compilation.verified_entry = 0;
    instructions_ = instructionsOf(bare, code.logged.value().architecture, {});
  }

  [[nodiscard]] Instructions all() const { return instructions_; }

  // For a comment on the scope.
  [[nodiscard]] const MachineInstruction* endingAfter(std::uint32_t offset) const {
    if (reach_ == 1) return startingFrom(offset);
    return best({std::ranges::upper_bound(instructions_, offset, {}, endOfInstruction),
                 std::ranges::upper_bound(instructions_, offset + reach_, {}, endOfInstruction)});
  }

  // For a comment on a relocation.
  [[nodiscard]] const MachineInstruction* startingFrom(std::uint32_t offset) const {
    constexpr auto kStart = &MachineInstruction::offset;
    return best({std::ranges::lower_bound(instructions_, offset, {}, kStart),
                 std::ranges::lower_bound(instructions_, offset + reach_, {}, kStart)});
  }

 private:
  static const MachineInstruction* best(Instructions candidates) {
    const auto found = std::ranges::max_element(candidates, {}, [](const MachineInstruction& one) {
      return std::pair(one.flow == Flow::Call, one.size);
    });
    return found == candidates.end() ? nullptr : &*found;
  }

  std::uint32_t reach_;
  std::vector<MachineInstruction> instructions_;
};

std::vector<CodeText> placeCallees(const CodeLogEntry& entry, const CommentPlaces& places) {
  std::map<std::uint32_t, std::string_view> invoked;
  for (const auto& [offset, name] : entry.invoked) {
    if (const MachineInstruction* call = places.endingAfter(offset)) invoked[call->offset] = name;
  }
  std::vector<CodeText> callees;
  for (const auto& [offset, name] : entry.code.logged.value().callees) {
    const MachineInstruction* call = places.startingFrom(offset);
    if (call == nullptr || (!callees.empty() && callees.back().offset >= call->offset)) continue;
    const std::string_view known = name.empty() ? invoked[call->offset] : name;
    if (!known.empty()) callees.push_back({call->offset, std::string(known)});
  }
  return callees;
}

std::vector<NamedAddress> stubsCalled(const Code& code, Instructions instructions,
                                      const CodeIndex& index, const Stacks& stacks) {
  std::map<std::uint64_t, std::string_view> names;
  for (const MachineInstruction& instruction : instructions) {
    const std::uint64_t target = instruction.target.value_or(code.address);
    if (target - code.address < code.size) continue;
    const CodeLogEntry* callee = index.find(target, std::nullopt).entry;
    if (callee != nullptr && callee->code.kind != CodeKind::Compiled &&
        callee->code.address == target) {
      names[target] = stacks[callee->code.name];
    }
  }
  std::vector<NamedAddress> targets;
  targets.reserve(names.size());
  for (const auto& [address, name] : names) targets.push_back({address, std::string(name)});
  return targets;
}

}  // namespace

Code settledCode(const CodeLogEntry& entry, const CodeIndex& index, const Stacks& stacks) {
  Code code = entry.code;
  if (!entry.inlined.empty()) {
    code.scopes.push_back({.method = code.name});
    for (const MethodId method : entry.inlined) {
      code.scopes.push_back(
          {.method = method, .caller = static_cast<std::uint32_t>(code.scopes.size() - 1)});
    }
    code.records.push_back({code.size, static_cast<std::uint32_t>(code.scopes.size() - 1)});
  }
  if (!code.hasInstructions()) return code;

  const CommentPlaces places(code);
  code.records.clear();
  for (const auto& [offset, scope] : entry.code.records) {
    const MachineInstruction* last = places.endingAfter(offset);
    if (last != nullptr &&
        (code.records.empty() || code.records.back().offset < endOfInstruction(*last))) {
      code.records.push_back({endOfInstruction(*last), scope});
    }
  }
  code.logged.value().callees = placeCallees(entry, places);
  code.targets = stubsCalled(code, places.all(), index, stacks);
  return code;
}

}  // namespace jloupe::tool
