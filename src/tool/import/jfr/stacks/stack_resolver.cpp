#include "tool/import/jfr/stacks/stack_resolver.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "common/jvm/inlined_code.h"

namespace jloupe::tool::jfr_import {
namespace {

constexpr std::string_view kNoJavaFrame = "[no_Java_frame]";
constexpr std::string_view kNotInFileMark = "[broken: not in the file]";

// Gives traces the profile's frames, and adds only the methods and frames that those use.
class TraceCopier {
 public:
  TraceCopier(const ChunkStacks& from, Naming naming, Stacks& into)
      : from_(from),
        naming_(naming),
        stacks_(into),
        methods_(from.methodCount()),
        frames_(from.frames().size(), kNotCopied) {}

  // The stack is not yet interned, and lies in `room`.
  Stack copy(ChunkStacks::Trace trace, std::vector<FrameId>& room) {
    // Filled from its end, and with room for a mark.
    room.resize(std::max(room.size(), trace.frames.size() + 1));
    FrameId* const end = room.data() + trace.frames.size() + 1;
    FrameId* root = end;
    bool has_left_out = false;
    for (const std::uint32_t number : trace.frames) {
      if (frames_[number] != kNotCopied) [[likely]] {
        *--root = frames_[number];
      } else if (const ChunkStacks::NamedFrame& frame = from_.frames()[number];
                 !frame.is_readable) {
        trace.root = ChunkStacks::Root::Unreadable;
        break;
      } else if (naming_.is_java_only && frame.is_native_code) {
        has_left_out = true;
      } else {
        *--root = frames_[number] = copyFrame(frame);
      }
    }
    if (root == end && has_left_out) *--root = stacks_.internFrame(kNoJavaFrame, FrameKind::Native);
    if (inlined_code_) nameInlinedCode({root, end});
    const bool is_unreadable = trace.root == ChunkStacks::Root::Unreadable;
    if (root == end) {
      *--root = stacks_.internFrame(is_unreadable ? kNotInFileMark : kNoStackMark, FrameKind::Mark);
    } else if (trace.root != ChunkStacks::Root::Whole && stacks_[*root].kind != FrameKind::Mark) {
      *--root =
          stacks_.internFrame(is_unreadable ? kNotInFileMark : kTruncatedMark, FrameKind::Mark);
    }
    return {root, end};
  }

 private:
  static constexpr FrameId kNotCopied{UINT32_MAX};

  FrameId copyFrame(const ChunkStacks::NamedFrame& frame) {
    std::optional<MethodId>& method = methods_[frame.method];
    if (!method) {
      const std::string_view name = from_.nameOf(frame.method);
      method = stacks_.internMethod(name);
      if (name == kInlinedCodeFrame) inlined_code_ = method;
    }
    return stacks_.internFrame({.method = *method, .line = frame.line, .kind = frame.kind});
  }

  void nameInlinedCode(std::span<FrameId> stack) {
    for (std::size_t i = 1; i < stack.size(); ++i) {
      if (stacks_[stack[i]].method != inlined_code_) continue;
      const MethodId caller = stacks_[stack[i - 1]].method;
      const auto [named, is_new] = inlined_code_of_.try_emplace(caller);
      if (is_new) {
        named->second = stacks_.internFrame(
            std::string(stacks_[caller]).append(" ").append(kInlinedCodeFrame), FrameKind::Inlined);
      }
      stack[i] = named->second;
    }
  }

  const ChunkStacks& from_;
  Naming naming_;
  Stacks& stacks_;
  std::vector<std::optional<MethodId>> methods_;  // By number, as the frames are.
  std::vector<FrameId> frames_;
  std::optional<MethodId> inlined_code_;  // The placeholder, if the chunk has it.
  absl::flat_hash_map<MethodId, FrameId> inlined_code_of_;
};

}  // namespace

IdVector<StackId, StackId> StackResolver::resolveRequests(const ChunkStacks& traces, Naming naming,
                                                          Stacks& stacks) const {
  // The position after the pool's is for the key that means "no stack", and the next for any other
  // that it lacks.
  const auto no_stack = static_cast<std::uint32_t>(pool_.values.size());
  std::vector<std::uint32_t> positions(keys_.size());
  std::vector<bool> is_requested(no_stack + 2);
  for (std::size_t ticket = 0; ticket < keys_.size(); ++ticket) {
    const std::uint32_t position = pool_.positions.find(keys_[ticket]);
    positions[ticket] = std::min(position, keys_[ticket] == 0 ? no_stack : no_stack + 1);
  }
  for (const std::uint32_t position : positions) is_requested[position] = true;

  constexpr std::size_t kBatchSize = 32;
  TraceCopier copier(traces, naming, stacks);
  std::array<std::vector<FrameId>, kBatchSize> rooms;
  std::array<Stack, kBatchSize> batch;
  std::array<std::uint32_t, kBatchSize> batch_positions{};
  std::array<StackId, kBatchSize> ids{};
  std::vector<StackId> by_position(is_requested.size());
  for (std::uint32_t position = 0; position < is_requested.size();) {
    std::size_t size = 0;
    for (; size < kBatchSize && position < is_requested.size(); ++position) {
      if (!is_requested[position]) continue;
      const auto trace = position == no_stack ? ChunkStacks::Trace() : traces.trace(position);
      batch[size] = copier.copy(trace, rooms[size]);
      batch_positions[size++] = position;
    }
    stacks.internStacks(std::span(batch).first(size), ids);
    for (std::size_t i = 0; i < size; ++i) by_position[batch_positions[i]] = ids[i];
  }

  IdVector<StackId, StackId> resolved(keys_.size());
  for (std::uint32_t ticket = 0; ticket < keys_.size(); ++ticket) {
    resolved[StackId{ticket}] = by_position[positions[ticket]];
  }
  return resolved;
}

}  // namespace jloupe::tool::jfr_import
