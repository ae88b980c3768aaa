#include "tool/profile/stacks.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <memory_resource>
#include <tuple>

namespace jloupe::tool {

// With its hash, so that growing the table reads no stack again.
struct HashedStack {
  Stack frames;
  std::size_t hash;

  bool operator==(const HashedStack& other) const {
    return hash == other.hash && std::ranges::equal(frames, other.frames);
  }
};

struct StoredHash {
  std::size_t operator()(const HashedStack& stack) const { return stack.hash; }
};

std::string_view kindName(FrameKind kind) {
  constexpr std::array<std::string_view, kFrameKindCount> kNames = {
      "interpreted", "c1",  "compiled", "inlined", "stub",
      "native",      "jvm", "kernel",   "mark",    "unknown"};
  return kNames.at(static_cast<std::size_t>(kind));
}

struct Stacks::Index {
  std::pmr::monotonic_buffer_resource arena;
  absl::flat_hash_map<std::string_view, MethodId> methods;
  absl::flat_hash_map<std::tuple<MethodId, std::int32_t, FrameKind, std::uint64_t>, FrameId> frames;
  absl::flat_hash_map<HashedStack, StackId, StoredHash> stacks;

  template <typename T>
  std::span<const T> keep(std::span<const T> items) {
    auto* copy = static_cast<T*>(arena.allocate(items.size_bytes(), alignof(T)));
    std::ranges::copy(items, copy);
    return {copy, items.size()};
  }
};

Stacks::Stacks() : index_(std::make_unique<Index>()) {}
Stacks::~Stacks() = default;
Stacks::Stacks(Stacks&&) noexcept = default;

MethodId Stacks::internMethod(std::string_view name) {
  const auto keepNew = [&](const auto& construct) {
    const std::string_view kept(index_->keep<char>(name).data(), name.size());
    construct(kept, methods_.add(kept));
  };
  return index_->methods.lazy_emplace(name, keepNew)->second;
}

FrameId Stacks::internFrame(Frame frame) {
  const auto [entry, is_new] = index_->frames.try_emplace(
      {frame.method, frame.line, frame.kind, frame.address}, frames_.nextId());
  if (is_new) frames_.add(frame);
  return entry->second;
}

FrameId Stacks::internFrame(std::string_view name, FrameKind kind) {
  return internFrame({.method = internMethod(name), .kind = kind});
}

StackId Stacks::internStack(Stack stack) {
  const std::size_t hash = absl::Hash<absl::string_view>()(
      absl::string_view(reinterpret_cast<const char*>(stack.data()), stack.size_bytes()));
  const auto keepNew = [&](const auto& construct) {
    const Stack kept = index_->keep(stack);
    construct(HashedStack{kept, hash}, stacks_.add(kept));
  };
  return index_->stacks.lazy_emplace({stack, hash}, keepNew)->second;
}

}  // namespace jloupe::tool
