#include "tool/export/jfr/pools.h"

#include <algorithm>

namespace jloupe::tool::jfr_export {
namespace {

constexpr int kNoConstant = 0;

jfr::FrameType frameTypeOf(FrameKind kind) {
  switch (kind) {
    case FrameKind::Interpreted: return jfr::FrameType::Interpreted;
    case FrameKind::C1: return jfr::FrameType::C1;
    case FrameKind::Compiled: return jfr::FrameType::Compiled;
    case FrameKind::Inlined: return jfr::FrameType::Inlined;
    case FrameKind::Kernel: return jfr::FrameType::Kernel;
    default: return jfr::FrameType::Native;
  }
}

// What stands for the class of a frame that is not Java's.
std::string_view holderOf(FrameKind kind) {
  switch (kind) {
    case FrameKind::Stub: return "(stub)";
    case FrameKind::Jvm: return "libjvm.so";
    case FrameKind::Unknown: return "(unknown)";
    case FrameKind::Mark: return "";
    default: return "(native)";
  }
}

}  // namespace

template <typename... Fields>
std::uint64_t Pools::intern(jfr::TypeId type, const Fields&... fields) {
  jfr::Encoder value;
  value.put(fields...);
  Pool& pool = pools_[type];
  const auto [entry, is_new] = pool.ids.try_emplace(std::string(value.bytes()), last_id_ + 1);
  if (is_new) pool.constants.put(++last_id_, jfr::Encoded{value.bytes()});
  return entry->second;
}

void Pools::beginChunk() {
  pools_.clear();
  stacks_.clear();
  methods_.clear();
  intern(jfr::TypeId::Symbol, holderOf(FrameKind::Stub));  // The first must not be empty.
}

std::uint64_t Pools::thread(ThreadId id) {
  const Thread& thread = profile_.threads[id];
  return intern(jfr::TypeId::Thread, thread.name, thread.os_id, std::nullopt, 0, kNoConstant);
}

std::uint64_t Pools::stack(StackId id) {
  if (const auto known = stacks_.find(id); known != stacks_.end()) return known->second;
  const Stacks& stacks = profile_.stacks;
  const Stack stack = stacks[id];
  jfr::Encoder frames;
  for (auto place = stack.rbegin(); place != stack.rend(); ++place) {
    const Frame& frame = stacks[*place];
    const auto [entry, is_new] = methods_.try_emplace(*place);
    if (is_new) entry->second = method(stacks[frame.method], frame.kind);
    frames.put(entry->second, std::max(frame.line, 0), 0, frameTypeOf(frame.kind));
  }
  return stacks_[id] =
             intern(jfr::TypeId::StackTrace, false, stack.size(), jfr::Encoded{frames.bytes()});
}

std::uint64_t Pools::method(std::string_view name, FrameKind kind, std::string_view descriptor) {
  const auto symbol = [&](std::string_view text) { return intern(jfr::TypeId::Symbol, text); };
  std::string holder(holderOf(kind));
  if (isFrameOfJava(kind)) {
    const std::size_t dot = name.rfind('.');
    holder = name.substr(0, dot == std::string_view::npos ? 0 : dot);
    std::ranges::replace(holder, '.', '/');
    name.remove_prefix(dot + 1);
  }
  const std::uint64_t type =
      intern(jfr::TypeId::Class, kNoConstant, symbol(holder), kNoConstant, 0);
  const std::uint64_t name_id = symbol(name);
  // `jfr print` fails without a valid descriptor.
  return intern(jfr::TypeId::Method, type, name_id, symbol(descriptor.empty() ? "()V" : descriptor),
                0, false);
}

void Pools::writeTo(jfr::Checkpoint& checkpoint) const {
  for (const auto& [type, pool] : pools_) {
    checkpoint.addPool(type, pool.ids.size(), {pool.constants.bytes()});
  }
}

}  // namespace jloupe::tool::jfr_export
