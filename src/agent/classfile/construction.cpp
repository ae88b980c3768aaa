#include "agent/classfile/construction.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace jloupe::agent::classfile {
namespace {

// Where the uninitialized `this` is.
struct PlacesOfThis {
  std::vector<bool> stack;
  std::vector<std::uint16_t> locals{0};

  void requireWords(std::size_t count) const {
    if (stack.size() < count) refuseUnusualConstructor();
  }

  void duplicate(std::size_t words, std::size_t under) {
    requireWords(words + under);
    const std::vector<bool> top(stack.end() - words, stack.end());
    stack.insert(stack.end() - (words + under), top.begin(), top.end());
  }

  // The handler's frame needs `this` in local 0.
  void store(std::uint16_t local, std::size_t words) {
    if (local == 0) refuseUnusualConstructor();
    std::erase_if(locals, [&](auto held) { return held >= local && held < local + words; });
    if (stack.back()) locals.push_back(local);
  }
};

std::optional<std::uint16_t> loadedReference(const Instruction& instruction) {
  if (instruction.opcode == kAload) return instruction.local();
  const int local = instruction.opcode - kAload0;
  return local >= 0 && local < 4 ? std::optional<std::uint16_t>(local) : std::nullopt;
}

std::optional<std::uint16_t> storedLocal(const Instruction& instruction) {
  if (instruction.opcode < kIstore || instruction.opcode > kAstore3) return std::nullopt;
  return instruction.opcode < kIstore0 ? instruction.local() : (instruction.opcode - kIstore0) % 4;
}

// Returns whether it initializes `this`.
bool execute(const Instruction& instruction, const ConstantPool& pool, PlacesOfThis& places) {
  const std::uint8_t opcode = instruction.opcode;
  std::vector<bool>& stack = places.stack;
  if (opcode == kJsr || opcode == kJsrW || opcode == kRet) refuseUnusualConstructor();
  if (opcode >= kDup && opcode <= kDup2X2) {
    places.duplicate(1 + (opcode - kDup) / 3, (opcode - kDup) % 3);
    return false;
  }
  if (opcode == kSwap) {
    places.duplicate(1, 1);
    stack.pop_back();
    return false;
  }
  const auto [pops, pushes] = stackEffectOf(instruction, pool);
  places.requireWords(pops);
  if (opcode == kInvokeSpecial && stack[stack.size() - pops]) return true;
  if (const auto local = storedLocal(instruction)) places.store(*local, pops);
  stack.resize(stack.size() - pops);
  const auto loaded = loadedReference(instruction);
  stack.resize(stack.size() + pushes, loaded && std::ranges::count(places.locals, *loaded) > 0);
  return false;
}

}  // namespace

void refuseUnusualConstructor() {
  throw CannotRewrite("the code before its call of super() is of an unknown shape");
}

// Verified code has the same stack on every path to an instruction, so one visit is enough.
std::vector<Phase> phasesOfConstructor(const Bytecode& code, const ConstantPool& pool) {
  std::vector<Phase> phases(code.instructions.size(), Phase::Initialized);
  std::vector<std::pair<std::size_t, PlacesOfThis>> pending;
  const auto reach = [&](std::size_t index, const PlacesOfThis& places) {
    if (index == phases.size()) throw MalformedClass();
    if (phases[index] != Phase::Initialized) return;
    phases[index] = Phase::BeforeSuper;
    pending.emplace_back(index, places);
  };
  reach(0, {});
  while (!pending.empty()) {
    auto [index, places] = std::move(pending.back());
    pending.pop_back();
    const Instruction& instruction = code.instructions[index];
    for (const Handler& handler : code.handlers) {
      if (!handler.covers(instruction.offset)) continue;
      reach(code.indexAt(handler.target), {{false}, places.locals});
    }
    if (execute(instruction, pool, places)) {
      phases[index] = Phase::SuperCall;
      continue;
    }
    for (const std::uint32_t target : instruction.targets) reach(code.indexAt(target), places);
    if (instruction.fallsThrough()) reach(index + 1, places);
  }
  return phases;
}

}  // namespace jloupe::agent::classfile
