#include "agent/arch/code_patterns.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>

namespace jloupe::agent::arch {
namespace {

template <typename T>
T immediateIn(std::string_view code, std::size_t offset) {
  T value = 0;
  std::memcpy(&value, code.data() + offset, sizeof value);
  return value;
}

// `mov r10, imm64`, then `call r10` or `jmp r10`: how HotSpot reaches what is over 2 GB away.
bool startsWithFarCall(std::string_view code) {
  if (code.size() < 13 || !code.starts_with("\x49\xba")) return false;
  const std::string_view branch = code.substr(10, 3);
  return branch == "\x41\xff\xd2" || branch == "\x41\xff\xe2";
}

// Skips the instructions that make and end an empty frame: endbr64, push, mov and pop.
std::string_view afterFrameInstructions(std::string_view code) {
  for (const std::string_view instruction : {"\xf3\x0f\x1e\xfa", "\x55", "\x48\x89\xe5", "\x5d"}) {
    if (code.starts_with(instruction)) code.remove_prefix(instruction.size());
  }
  return code;
}

}  // namespace

std::vector<PossibleTarget> possibleCallTargets(std::string_view code, Address start) {
  constexpr std::size_t kNearSize = 5;  // From the opcode's last byte.
  std::vector<PossibleTarget> targets;
  const auto forEach = [&](char opcode, auto visit) {
    for (std::size_t at = code.find(opcode); at != std::string_view::npos;
         at = code.find(opcode, at + 1))
      visit(at);
  };
  const auto addNear = [&](std::size_t at) {
    if (at + kNearSize > code.size()) return;
    const Address offset = at + kNearSize + immediateIn<std::int32_t>(code, at + 1);
    if (offset >= code.size()) targets.push_back({start + offset, false});
  };
  forEach('\xe8', addNear);
  forEach('\xe9', addNear);
  // `jne` leaves a method that is called for the wrong class. No other condition does.
  forEach('\x85', [&](std::size_t at) {
    if (at > 0 && code[at - 1] == '\x0f') addNear(at);
  });
  forEach('\xba', [&](std::size_t at) {
    if (at > 0 && startsWithFarCall(code.substr(at - 1)))
      targets.push_back({immediateIn<Address>(code, at + 1), true});
  });
  std::ranges::sort(targets);
  targets.erase(std::ranges::unique(targets, {}, &PossibleTarget::address).begin(), targets.end());
  return targets;
}

// Such a function is `mov eax, VALUE; ret`.
bool onlyReturns(std::string_view code, std::optional<std::int32_t> value) {
  code = afterFrameInstructions(code);
  if (value) {
    std::string move(1 + sizeof *value, '\xb8');
    std::memcpy(&move[1], &*value, sizeof *value);
    if (!code.starts_with(move)) return false;
    code = afterFrameInstructions(code.substr(move.size()));
  }
  return code.starts_with('\xc3');
}

}  // namespace jloupe::agent::arch
