#include "agent/sources/calls/rewriting/retransformer.h"

#include <algorithm>
#include <thread>

#include "agent/jvmti/calls.h"
#include "agent/sources/calls/rewriting/batch.h"
#include "agent/sources/calls/rewriting/metaspace.h"

namespace jloupe::agent {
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
constexpr const char* kNoMetaspace =
    "too little is left of -XX:MaxMetaspaceSize for so many classes. Choose fewer with --calls-in";

std::string describeRefusal(jvmtiEnv* jvmti, jvmtiError error) {
  char* name = nullptr;
  jvmti->GetErrorName(error, &name);
  return "the JVM would not retransform it: " + takeString(jvmti, name);
}

bool isHindered(const ClassChange* change) {
  return !change->obstacle.empty();
}

std::vector<jclass> classesOf(const std::vector<ClassChange*>& changes) {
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
  for (const ClassChange& change : changes) {
    if (change.is_linked || change.state != ClassChange::State::Pending) continue;
    Batch::rehearse(jvmti_, env_, change.type.get(), [](const ClassFileEvent&) {});
  }
  for (int round = 0; round < kRounds; ++round) {
    Changes pending;
    for (ClassChange& change : changes) {
      if (change.state != ClassChange::State::Pending) continue;
      change.obstacle.clear();
      change.obstacle_kind = SkipKind::Other;
      pending.push_back(&change);
    }
    if (pending.empty()) return;
    std::this_thread::sleep_for(round * 5ms);
    markRunningLoops(pending);
    std::erase_if(pending, isHindered);
    for (std::span rest(pending); !rest.empty();) {
      const std::span batch = rest.first(std::min(rest.size(), Batch::kLargest));
      rest = rest.subspan(batch.size());
      applyBatch({batch.begin(), batch.end()}, add_probes);
    }
  }
}

// A JVM that runs out of Metaspace can load no more classes.
void Retransformer::limitToMetaspace(std::vector<ClassChange>& changes, double share) {
  constexpr double kBytesOfClass = 16'000;  // Tomcat's take 12 kB on JDK 8, and less on later JDKs.
  if (changes.empty() || !data_.isMetaspaceLimited()) return;
  const std::optional<std::int64_t> spare = findSpareMetaspace(env_);
  if (!spare) return;
  const auto most = static_cast<std::size_t>(static_cast<double>(*spare) * share / kBytesOfClass);
  for (ClassChange& change : std::span(changes).subspan(std::min(most, changes.size()))) {
    change.state = ClassChange::State::Refused;
    change.obstacle = kNoMetaspace;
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
    change->obstacle_kind = SkipKind::Loop;
  }
  return true;
}

// The stacks are read again when the JVM has verified all classes, just before its pause.
void Retransformer::applyBatch(Changes changes, const AddProbes& add_probes) {
  if (changes.empty()) return;
  Batch batch{.classes = classesOf(changes)};
  batch.change = [&](std::size_t index, const ClassFileEvent& event) {
    return change(*changes[index], event, add_probes);
  };
  batch.may_commit = [&] {
    return std::ranges::none_of(changes, isHindered) && !markRunningLoops(changes);
  };
  const jvmtiError error = batch.retransform(jvmti_, env_);
  if (error == JVMTI_ERROR_NONE) {
    for (ClassChange* change : changes) change->state = ClassChange::State::Done;
  } else if (error == JVMTI_ERROR_WRONG_PHASE) {
    return;
  } else if (std::erase_if(changes, isHindered) > 0) {
    applyBatch(std::move(changes), add_probes);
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
  try {
    if (!code.isLinked()) throw CannotRewrite("the JVM cannot link it");
    if (code.hasBreakpoints()) throw CannotRewrite(kHasBreakpoint);
    const std::optional<std::string> newest = newestFile(change.key, code, event.bytes);
    if (!newest) throw CannotRewrite(kChangedByOthers);
    const std::string whole = code.withParameterNames(*newest);
    ClassFileEvent with_newest = event;
    with_newest.bytes = whole;
    const std::string probed = add_probes(change, with_newest);
    return !probed.empty() ? probed : whole != event.bytes ? whole : "";
  } catch (const std::runtime_error& reason) {
    // After a race with a redefinition, the next round may fetch the right bytes.
    if (!redefinitions_.hasAny(change.key)) change.state = ClassChange::State::Refused;
    change.obstacle = reason.what();
    return {};
  }
}

// Only a cached file may be replaced. Other bytes that are out of date were fetched, and perhaps
// freed, before a redefinition that held the class, and the JVM would cache them if they were
// changed.
std::optional<std::string> Retransformer::newestFile(const ClassKey& key, const LoadedCode& code,
                                                     std::string_view offered) {
  std::optional<std::string> redefinition = redefinitions_.newest(key, code);
  if (redefinition && code.findCachedFile(offered) != nullptr) return redefinition;
  return code.isDefinedBy(offered) ? std::optional<std::string>(offered) : std::nullopt;
}

// Another agent's retransformation may have waited for the class with the stale file in hand. The
// hook then gives it the newest one, but that has the JVM cache the stale one again.
void Retransformer::dropCachedFiles(const std::vector<ClassChange>& changes) {
  constexpr int kMostTries = 20;
  if (!data_.letsCachedFilesGoStale()) return;
  std::vector<const ClassChange*> left;
  for (const ClassChange& change : changes) {
    if (change.state == ClassChange::State::Done) left.push_back(&change);
  }
  for (int tries = 0; tries < kMostTries && !left.empty(); ++tries) {
    if (tries > 0) std::this_thread::sleep_for(100ms);
    std::erase_if(left, [&](const ClassChange* change) {
      return !dropCachedFile(*change) || !redefinitions_.hasAny(change->key);
    });
  }
}

// No JVMTI function does this. But the version of a class that a rehearsal has parsed points to the
// file too, and the JVM frees it with that version unless the class still has it.
bool Retransformer::dropCachedFile(const ClassChange& change) {
  bool had_one = false;
  Batch::rehearse(jvmti_, env_, change.type.get(), [&](const ClassFileEvent& event) {
    const LoadedCode code(jvmti_, data_, event.redefined);
    Address* cache = code.findCachedFile(event.bytes);
    had_one = cache != nullptr && newestFile(change.key, code, event.bytes);
    if (!had_one) return;
    redefinitions_.markAsCached(change.key, event.bytes);
    *cache = 0;
  });
  return had_one;
}

}  // namespace jloupe::agent
