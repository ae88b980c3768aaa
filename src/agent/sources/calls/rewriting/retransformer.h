#pragma once

#include <jvmti.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "agent/sources/calls/rewriting/class_hooks.h"
#include "agent/sources/calls/rewriting/redefinitions.h"
#include "agent/sources/calls/rewriting/running_loops.h"
#include "agent/sources/calls/rewriting/selection.h"
#include "common/events/skip_kind.h"

namespace jloupe::agent {

// A loaded class that is to gain or lose probes.
struct ClassChange {
  enum class State : std::uint8_t { Pending, Done, Refused };

  std::shared_ptr<_jclass> type;  // -Xcheck:jni would warn of so many local references.
  ClassKey key;
  std::shared_ptr<const LoaderDescription> loader;
  bool spares_loops = true;
  std::function<void()> when_done{};

  State state = State::Pending;
  std::string obstacle{};  // Why it is not done.
  SkipKind obstacle_kind = SkipKind::Other;
  bool is_linked = false;
  LoopingMethods loops{};

  void learn(const LoadedCode& code);
};

// Retransforms classes so that only their probes change. It leaves a class alone if that would undo
// another agent's work, clear a breakpoint, or leave a loop in the interpreter.
class Retransformer {
 public:
  // Gets the newest class file. Returns it with probes, or nothing for a class that gets none.
  using AddProbes = std::function<std::string(ClassChange&, const ClassFileEvent&)>;

  Retransformer(jvmtiEnv* jvmti, JNIEnv* env, const ClassData& data, Redefinitions& redefinitions,
                LoopFinder loop_finder)
      : jvmti_(jvmti),
        env_(env),
        data_(data),
        redefinitions_(redefinitions),
        loop_finder_(loop_finder) {}

  // Refuses the changes that would take more than that share of the spare Metaspace.
  void limitToMetaspace(std::vector<ClassChange>& changes, double share);
  // Each change has learnt its class's code.
  void apply(std::vector<ClassChange>& changes, const AddProbes& add_probes);

  // For the classes that have lost their probes. Without the cached files that their probes caused,
  // a later retransformation starts from the newest definition, as it would have before.
  void dropCachedFiles(const std::vector<ClassChange>& changes);

 private:
  using Changes = std::vector<ClassChange*>;

  bool dropCachedFile(const ClassChange& change);  // Returns whether there was one.
  bool markRunningLoops(const Changes& changes);
  void applyBatch(Changes changes, const AddProbes& add_probes);
  std::string change(ClassChange& change, const ClassFileEvent& event, const AddProbes& add_probes);
  std::optional<std::string> newestFile(const ClassKey& key, const LoadedCode& code,
                                        std::string_view offered);

  jvmtiEnv* jvmti_;
  JNIEnv* env_;
  const ClassData& data_;
  Redefinitions& redefinitions_;
  LoopFinder loop_finder_;
};

}  // namespace jloupe::agent
