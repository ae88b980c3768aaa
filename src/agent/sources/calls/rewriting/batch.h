#pragma once

#include <jvmti.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agent/sources/calls/rewriting/class_hooks.h"

namespace jloupe::agent {

// One call of RetransformClasses, which the agent can withdraw at the last moment. The JVM parses
// and verifies class after class, and then changes all in one pause, or none if it refuses one. So
// each batch ends with a tiny class, which is made unacceptable to withdraw the batch.
struct Batch {
  // None of its methods ever runs.
  static constexpr std::string_view kLastClass = "java/lang/Void";
  static constexpr std::size_t kLargest = 200;

  std::vector<jclass> classes{};
  // Returns the new class file, or nothing to keep the event's. No other thread can redefine the
  // batch's classes during this call and `may_commit`.
  std::function<std::string(std::size_t index, const ClassFileEvent& event)> change{};
  std::function<bool()> may_commit{};

  // The hooks must be on.
  [[nodiscard]] jvmtiError retransform(jvmtiEnv* jvmti, JNIEnv* env) const;

  // A retransformation of one class that the JVM gives up early, and so at little cost. `visit` is
  // called as `change` is. Afterwards the class is linked, if it can be.
  static void rehearse(jvmtiEnv* jvmti, JNIEnv* env, jclass type,
                       const std::function<void(const ClassFileEvent&)>& visit);

  // For the hook. Nothing if the event is not of a batch that this thread retransforms.
  static std::optional<std::string> answer(const ClassFileEvent& event);
};

}  // namespace jloupe::agent
