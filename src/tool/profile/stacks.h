#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "tool/profile/ids.h"

namespace jloupe::tool {

enum class FrameKind : std::uint8_t {
  Interpreted,
  C1,
  Compiled,  // By C2 or Graal. The JDK's recorder also reports C1's code so.
  Inlined,
  Stub,
  Native,
  Jvm,
  Kernel,
  Mark,
  Unknown,  // Collapsed stacks need not say.
};

inline constexpr std::size_t kFrameKindCount = static_cast<std::size_t>(FrameKind::Unknown) + 1;

std::string_view kindName(FrameKind kind);

constexpr bool isFrameOfJava(FrameKind kind) {
  return kind <= FrameKind::Inlined;
}

inline constexpr std::string_view kTruncatedMark = "[truncated]";
inline constexpr std::string_view kFrozenFramesMark = "[frozen frames]";
inline constexpr std::string_view kNoStackMark = "[broken: no stack]";
inline constexpr std::string_view kSystemTimeMark = "[system time, not sampled]";

inline constexpr std::int32_t kNoLine = -1;

struct Frame {
  MethodId method{};
  std::int32_t line = kNoLine;
  FrameKind kind = FrameKind::Mark;
  std::uint64_t address = 0;  // Only where a log of the generated code may yet name it.
};

// Root first, and never empty.
using Stack = std::span<const FrameId>;

// Holds each distinct method name, frame and stack once. Overloads are one method unless
// their names have their parameters.
class Stacks {
 public:
  Stacks();
  ~Stacks();
  Stacks(Stacks&&) noexcept;

  // The method gets the stable name, which is how every importer gives generated classes theirs.
  MethodId internMethod(std::string_view name);
  FrameId internFrame(Frame frame);
  FrameId internFrame(std::string_view name, FrameKind kind);  // Without a line.
  StackId internStack(Stack stack);
  // Quicker for a few dozen at once, whose waits for memory then overlap.
  void internStacks(std::span<const Stack> stacks, std::span<StackId> ids);
  // Gives a frame another method in all its stacks.
  void moveFrame(FrameId id, MethodId method);

  // Makes a stack that is one from internStack() with a frame more. withLeaf() then finds it.
  void addLeaf(StackId stack, FrameId leaf);
  [[nodiscard]] StackId withLeaf(StackId stack, FrameId leaf) const;

  [[nodiscard]] const IdVector<MethodId, std::string_view>& methods() const { return methods_; }
  [[nodiscard]] const IdVector<FrameId, Frame>& frames() const { return frames_; }
  [[nodiscard]] std::size_t size() const { return stacks_.size(); }

  std::string_view operator[](MethodId id) const { return methods_[id]; }
  const Frame& operator[](FrameId id) const { return frames_[id]; }
  Stack operator[](StackId id) const { return stacks_[id]; }
  [[nodiscard]] std::string_view nameOf(FrameId id) const { return methods_[frames_[id].method]; }

 private:
  struct Index;

  std::unique_ptr<Index> index_;
  IdVector<MethodId, std::string_view> methods_;
  IdVector<FrameId, Frame> frames_;
  IdVector<StackId, Stack> stacks_;
};

}  // namespace jloupe::tool
