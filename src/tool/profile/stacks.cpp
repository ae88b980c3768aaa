#include "tool/profile/stacks.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory_resource>
#include <optional>
#include <tuple>

#include "common/jvm/stable_name.h"

namespace jloupe::tool {

// With its hash, so that growing the table reads no stack again.
struct HashedStack {
  Stack frames;
  std::size_t hash;
};

// Finds the stack that an equal one would most likely be, without reading its frames.
struct HashAlone {
  std::size_t hash;
};

struct StoredHash {
  using is_transparent = void;
  std::size_t operator()(const auto& stack) const { return stack.hash; }
};

struct SameStack {
  using is_transparent = void;
  bool operator()(const HashedStack& a, const HashedStack& b) const {
    return a.hash == b.hash && a.frames.size() == b.frames.size() &&
           std::memcmp(a.frames.data(), b.frames.data(), a.frames.size_bytes()) == 0;
  }
  bool operator()(const HashedStack& a, HashAlone b) const { return a.hash == b.hash; }
};

static HashedStack hashed(Stack stack) {
  return {stack, absl::Hash<absl::string_view>()(absl::string_view(
                     reinterpret_cast<const char*>(stack.data()), stack.size_bytes()))};
}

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
  absl::flat_hash_map<HashedStack, StackId, StoredHash, SameStack> stacks;

  // Most stacks get one leaf at most. Each has room for it after its frames, which saves a copy.
  std::vector<std::optional<StackId>> with_first_leaf;
  absl::flat_hash_map<std::pair<StackId, FrameId>, StackId> with_other_leaves;

  // The copy has room for one item more.
  template <typename T>
  std::span<const T> keep(std::span<const T> items) {
    auto* copy = static_cast<T*>(arena.allocate(items.size_bytes() + sizeof(T), alignof(T)));
    std::ranges::copy(items, copy);
    return {copy, items.size()};
  }

  StackId intern(const HashedStack& stack, IdVector<StackId, Stack>& all) {
    const auto keepNew = [&](const auto& construct) {
      const Stack kept = keep(stack.frames);
      construct(HashedStack{kept, stack.hash}, all.add(kept));
    };
    return stacks.lazy_emplace(stack, keepNew)->second;
  }
};

Stacks::Stacks() : index_(std::make_unique<Index>()) {}
Stacks::~Stacks() = default;
Stacks::Stacks(Stacks&&) noexcept = default;

// The index has each spelling of a generated name, so that each is made stable only once.
MethodId Stacks::internMethod(std::string_view name) {
  if (const auto known = index_->methods.find(name); known != index_->methods.end()) {
    return known->second;
  }
  const auto keep = [&](std::string_view text) {
    return std::string_view(index_->keep<char>(text).data(), text.size());
  };
  const std::string stable = stableName(name);
  const auto keepNew = [&](const auto& construct) {
    const std::string_view kept = keep(stable);
    construct(kept, methods_.add(kept));
  };
  const MethodId method = index_->methods.lazy_emplace(stable, keepNew)->second;
  if (stable != name) index_->methods.emplace(keep(name), method);
  return method;
}

void Stacks::moveFrame(FrameId id, MethodId method) {
  Frame& frame = frames_[id];
  index_->frames.erase({frame.method, frame.line, frame.kind, frame.address});
  frame.method = method;
  index_->frames.try_emplace({frame.method, frame.line, frame.kind, frame.address}, id);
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
  return index_->intern(hashed(stack), stacks_);
}

void Stacks::internStacks(std::span<const Stack> stacks, std::span<StackId> ids) {
  constexpr std::size_t kFramesOfCacheLine = 64 / sizeof(FrameId);
  std::vector<HashedStack> batch;
  batch.reserve(stacks.size());
  for (const Stack stack : stacks) index_->stacks.prefetch(batch.emplace_back(hashed(stack)));
  for (const HashedStack& stack : batch) {
    const auto likely = index_->stacks.find(HashAlone{stack.hash});
    if (likely == index_->stacks.end()) continue;
    const Stack frames = likely->first.frames;
    for (std::size_t i = 0; i < frames.size(); i += kFramesOfCacheLine) {
      __builtin_prefetch(&frames[i]);
    }
    __builtin_prefetch(&frames.back());
  }
  for (std::size_t i = 0; i < batch.size(); ++i) ids[i] = index_->intern(batch[i], stacks_);
}

void Stacks::addLeaf(StackId stack, FrameId leaf) {
  const auto extend = [&](Stack frames) {
    const_cast<FrameId*>(frames.data())[frames.size()] = leaf;
    return stacks_.add({frames.data(), frames.size() + 1});
  };
  const auto number = static_cast<std::size_t>(stack);
  if (number >= index_->with_first_leaf.size()) index_->with_first_leaf.resize(stacks_.size());
  std::optional<StackId>& first = index_->with_first_leaf[number];
  if (!first) first = extend(stacks_[stack]);
  if (stacks_[*first].back() == leaf || index_->with_other_leaves.contains({stack, leaf})) return;
  index_->with_other_leaves[{stack, leaf}] = extend(index_->keep(stacks_[stack]));
}

StackId Stacks::withLeaf(StackId stack, FrameId leaf) const {
  const StackId first = index_->with_first_leaf.at(static_cast<std::size_t>(stack)).value();
  return stacks_[first].back() == leaf ? first : index_->with_other_leaves.at({stack, leaf});
}

}  // namespace jloupe::tool
