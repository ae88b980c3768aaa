#include "agent/calls/retransformer.h"

#include <algorithm>
#include <thread>

#include "agent/calls/batch.h"
#include "agent/jvmti/calls.h"

namespace jloupe {
namespace {

using namespace std::chrono_literals;
using classfile::CannotRewrite;

constexpr const char* kInRunningLoop =
    "it was running a loop, which a rewrite would leave in the interpreter";
constexpr const char* kMayBeInLoop =
    "it has a loop, and the virtual threads that may be in it are hidden, as by "
    "-Djdk.trackAllThreads=false";
constexpr const char* kChangedByOthers =
    "another agent has changed it, and a rewrite would not keep that code";
constexpr const char* kHasBreakpoint = "a rewrite would clear a debugger's breakpoint in it";

std::string describeRefusal(jvmtiEnv* jvmti, jvmtiError error) {
  char* name = nullptr;
  jvmti->GetErrorName(error, &name);
  return "the JVM would not retransform it: " + takeString(jvmti, name);
}

bool isHindered(const ClassChange* change) {
  return !change->obstacle.empty();
}

template <typename Change, typename Action>
void forEachBatch(const std::vector<Change*>& changes, Action action) {
  for (std::span rest(changes); !rest.empty();) {
    const std::span batch = rest.first(std::min(rest.size(), Batch::kLargest));
    rest = rest.subspan(batch.size());
    action(std::vector(batch.begin(), batch.end()));
  }
}

template <typename Change>
std::vector<jclass> classesOf(const std::vector<Change*>& changes) {
  std::vector<jclass> classes;
  classes.reserve(changes.size());
  for (const ClassChange* change : changes) classes.push_back(change->type.get());
  return classes;
}

}  // namespace

void ClassChange::learn(const LoadedCode& code) {
  is_linked = code.isLinked();
  loops.clear();
  if (!spares_loops) return;
  for (const LoadedCode::Method& method : code.methods()) {
    if (const std::uint32_t end = code.endOfLoops(method); end != 0) loops[method.id] = end;
  }
}

// A class that is busy in one round may be free in the next.
void Retransformer::apply(std::vector<ClassChange>& changes, const AddProbes& add_probes) {
  constexpr int kRounds = 5;
  for (int round = 0; round < kRounds; ++round) {
    Changes pending;
    for (ClassChange& change : changes) {
      if (change.state != ClassChange::State::Pending) continue;
      change.obstacle.clear();
      pending.push_back(&change);
    }
    if (pending.empty()) return;
    std::this_thread::sleep_for(round * 5ms);
    markRunningLoops(pending);
    std::erase_if(pending, isHindered);
    // A batch with an unlinked class runs twice.
    std::ranges::stable_partition(pending, &ClassChange::is_linked);
    forEachBatch(pending, [&](Changes batch) { applyBatch(std::move(batch), add_probes); });
  }
}

// Returns whether there were any.
bool Retransformer::markRunningLoops(const Changes& changes) {
  LoopingMethods wanted;
  for (const ClassChange* change : changes)
    wanted.insert(change->loops.begin(), change->loops.end());
  const RunningLoops running = loop_finder_.find(wanted);
  if (running.methods.empty()) return false;
  const auto isRunning = [&](const auto& loop) { return running.methods.contains(loop.first); };
  for (ClassChange* change : changes) {
    if (std::ranges::none_of(change->loops, isRunning)) continue;
    change->obstacle = running.sees_all_threads ? kInRunningLoop : kMayBeInLoop;
  }
  return true;
}

// The stacks are read again when the JVM has verified all classes, just before its pause.
void Retransformer::applyBatch(Changes changes, const AddProbes& add_probes) {
  if (changes.empty()) return;
  bool had_unlinked = false;
  Batch batch{.classes = classesOf(changes)};
  batch.change = [&](std::size_t index, const ClassFileEvent& event) {
    std::string bytes = change(*changes[index], event, add_probes);
    had_unlinked = had_unlinked || !changes[index]->is_linked;
    return bytes;
  };
  batch.may_commit = [&] {
    return !had_unlinked && std::ranges::none_of(changes, isHindered) && !markRunningLoops(changes);
  };
  const auto [error, was_withdrawn] = batch.retransform(jvmti_, env_);
  if (error == JVMTI_ERROR_NONE) {
    for (ClassChange* change : changes) change->state = ClassChange::State::Done;
  } else if (error == JVMTI_ERROR_WRONG_PHASE) {
    return;
  } else if (std::erase_if(changes, isHindered) > 0 || was_withdrawn) {
    applyBatch(std::move(changes), add_probes);  // The JVM has linked the classes by now.
  } else if (changes.size() > 1) {
    const auto middle = changes.begin() + std::ssize(changes) / 2;
    applyBatch({changes.begin(), middle}, add_probes);
    applyBatch({middle, changes.end()}, add_probes);
  } else {
    changes.front()->state = ClassChange::State::Refused;
    changes.front()->obstacle = describeRefusal(jvmti_, error);
  }
}

std::string Retransformer::change(ClassChange& change, const ClassFileEvent& event,
                                  const AddProbes& add_probes) {
  const LoadedCode code(jvmti_, data_, event.redefined);
  change.learn(code);
  if (!code.isLinked()) return {};
  try {
    if (code.hasBreakpoints()) throw CannotRewrite(kHasBreakpoint);
    const std::optional<std::string> newest = newestFile(change.key, code, event.bytes);
    if (!newest) throw CannotRewrite(kChangedByOthers);
    const std::string whole = code.withParameterNames(*newest);
    ClassFileEvent with_newest = event;
    with_newest.bytes = whole;
    const std::string probed = add_probes(change, with_newest);
    return !probed.empty() ? probed : whole != event.bytes ? whole : "";
  } catch (const std::runtime_error& reason) {
    change.state = ClassChange::State::Refused;
    change.obstacle = reason.what();
    return {};
  }
}

// A redefinition may differ from the cached file in no more than its annotations or lines.
std::optional<std::string> Retransformer::newestFile(const ClassKey& key, const LoadedCode& code,
                                                     std::string_view offered) {
  std::optional<std::string> redefinition = redefinitions_.newest(key, code);
  if (redefinition && code.findCachedFile(offered) != nullptr) return redefinition;
  return code.isDefinedBy(offered) ? std::string(offered) : std::move(redefinition);
}

// No JVMTI function drops a cached file. But the version of a class that a batch has parsed points
// to it too, and when the batch is withdrawn, the JVM frees the file unless the class still has it.
// Were the batch to succeed, the class would get the file back.
void Retransformer::dropCachedFiles(const std::vector<ClassChange>& changes) {
  if (!data_.letsCachedFilesGoStale()) return;
  std::vector<const ClassChange*> restored;
  for (const ClassChange& change : changes) {
    if (change.state == ClassChange::State::Done) restored.push_back(&change);
  }
  forEachBatch(restored, [&](const std::vector<const ClassChange*>& some) {
    Batch batch{.classes = classesOf(some), .may_commit = [] { return false; }};
    batch.change = [&](std::size_t index, const ClassFileEvent& event) {
      const LoadedCode code(jvmti_, data_, event.redefined);
      Address* cache = code.findCachedFile(event.bytes);
      if (cache != nullptr && newestFile(some[index]->key, code, event.bytes)) {
        redefinitions_.markAsCached(some[index]->key, event.bytes);
        *cache = 0;
      }
      return std::string();
    };
    (void)batch.retransform(jvmti_, env_);
  });
  // An agent that redefines classes may have waited for one with the file in hand, and must still
  // find the hooks.
  const auto isRedefined = [&](const ClassChange* one) { return redefinitions_.hasAny(one->key); };
  if (std::ranges::any_of(restored, isRedefined)) std::this_thread::sleep_for(100ms);
}

}  // namespace jloupe
