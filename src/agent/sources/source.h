#pragma once

#include <jni.h>

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

#include "agent/jvm/jvm.h"
#include "agent/sources/capture/stack_taker.h"
#include "agent/threads/thread_registry.h"
#include "agent/writer/recorded_jvm.h"

namespace jloupe::agent {

using EventNames = std::vector<std::string>;

// What a source is made with. All of it outlives the source.
struct SourceContext {
  const AgentOptions& options;
  Jvm& jvm;
  ThreadRegistry& threads;
  StackTaker& stacks;
  Store& store;
  Encoders& encoders;
  Warnings& warnings;
  // Ends the accounts of the JVM's pauses, since the next one is the profiler's own.
  std::function<void()> before_forced_collection;
  JNIEnv* env;          // To be called only in the constructor. Null if the JVM was starting.
  EventNames events{};  // Those that this source records.
};

// Captures and encodes one event of a recording, or a few that come together. A source is made
// before the file is opened, and must not sample yet. Its constructor, start() and writerStarted()
// may throw std::runtime_error, which refuses its events and leaves the other sources running.
//
// A subclass has a constructor that takes a SourceContext, and this function:
//   static std::optional<EventNames> eventsIn(const AgentOptions&);  // Nothing if not needed.
class Source : public SourceEncoder {
 public:
  // Throws std::runtime_error if this JVM or machine cannot record the events. It changes nothing.
  static void check(const AgentOptions& /*options*/, const Jvm& /*jvm*/) {}

  [[nodiscard]] const EventNames& events() const { return context_.events; }

  // For a source that has threads interrupted by the sampling signal.
  virtual ThreadListener* threadListener() { return nullptr; }

  // On a Java thread: at once on an attach, and otherwise when the JVM has started.
  virtual void start(JNIEnv* /*env*/) {}
  // On the writer's thread. By now the threads have their names.
  virtual void writerStarted() {}
  virtual void tick() {}  // On the writer's thread, about every 100 ms.

  // On a thread that the JVM has just made or adopted, before it runs any Java code.
  virtual void threadAppeared() {}
  virtual void threadStarted(JNIEnv* /*env*/, jthread /*thread*/) {}
  virtual void threadNamed(const ThreadDescription& /*thread*/) {}
  // Before native code runs for the first time that may not be the JDK's.
  virtual void beforeNewNativeCode() {}

  // On the Java thread of a `dump` or `stop` command. They may take long.
  virtual void beforeDump(JNIEnv* /*env*/) {}
  virtual void beforeStop(JNIEnv* /*env*/) {}
  // The source must not call the JVM after this. `env` is null if the process exits behind the
  // JVM's back.
  virtual void jvmIsEnding(JNIEnv* /*env*/) {}

  // On any thread, at least once, and also if the source never started. The thread registry has
  // stopped by now. No sample is added after this.
  virtual void stop() {}
  // After stop(). Waits until the JVM is as it was.
  virtual void awaitRestored() {}

  // The clock of the source's samples, if it has a choice of them. On any thread.
  [[nodiscard]] virtual std::optional<ClockChoice> clock() const { return std::nullopt; }
  // What the source has counted up to the last flush, for the command `totals`. On any thread.
  [[nodiscard]] virtual std::vector<EventCount> totals() const { return {}; }

  // States each event with its setting.
  void beginChunk(const ChunkOutput& out) override;

 protected:
  explicit Source(SourceContext context) : context_(std::move(context)) {}

  // For eventsIn(): those of `events` that the options choose.
  static std::optional<EventNames> chosenOf(const AgentOptions& options,
                                            std::initializer_list<std::string_view> events);

  [[nodiscard]] const SourceContext& context() const { return context_; }

  static void stateEvent(const ChunkOutput& out, std::string_view event, std::uint64_t setting);

  // In the constructor. The samples and losses with this id are of `event`, and come back to this
  // source to be encoded.
  EventId addStream(std::string_view event, bool has_class_field = false) {
    return context_.encoders.addStream(
        {.event = std::string(event), .encoder = this, .has_class_field = has_class_field});
  }
  // For stacks that are no samples of any event, and so are in no count of samples.
  EventId addSideStream(std::string_view type) {
    return context_.encoders.addStream(
        {.event = std::string(type), .encoder = this, .is_side = true});
  }

 private:
  const SourceContext context_;
};

}  // namespace jloupe::agent
