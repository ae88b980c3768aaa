#pragma once

#include <functional>
#include <string>

#include "agent/code/code_source.h"
#include "agent/jvm/facts.h"
#include "agent/store/records.h"
#include "agent/store/thread_description.h"
#include "agent/store/usage.h"
#include "agent/writer/source_encoder.h"
#include "common/jvm/code_origin.h"
#include "common/options/agent_options.h"

namespace jloupe::agent {

// What a chunk says first of how it was sampled.
struct MainSampling {
  std::string event;  // The one that reports show by default.
  ClockChoice clock = ClockChoice::Timer;

  bool operator==(const MainSampling&) const = default;
};

// The JVM as the writer sees it. The writer's thread, which is no Java thread, makes every call but
// tryToStopSignals().
class RecordedJvm {
 public:
  RecordedJvm() = default;
  virtual ~RecordedJvm() = default;
  RecordedJvm(const RecordedJvm&) = delete;
  RecordedJvm& operator=(const RecordedJvm&) = delete;

  virtual const JvmFacts& facts() = 0;
  [[nodiscard]] virtual MainSampling mainSampling() const = 0;
  virtual const Encoders& encoders() = 0;
  virtual ThreadDescription describe(ThreadId thread) = 0;
  virtual std::string nameOf(const StubRecord& stub) = 0;
  virtual CodeSource& code() = 0;
  // `package` is spelt as in a class file. The answer may grow later.
  virtual std::optional<CodeOrigin> originOf(std::string_view /*package*/) { return std::nullopt; }
  virtual Usage takeUsage() = 0;  // At each flush.

  // Runs `drain`, which returns whether it took every sample pushed before it began. Threads that
  // have ended can be described until then.
  virtual void withEndedThreads(const std::function<bool()>& drain) = 0;

  virtual void writerStarted() = 0;
  virtual void tick() = 0;  // About every 100 ms.
  // Whenever the writer wakes. Returns when it is next due, if it is.
  virtual std::optional<Nanos> watchHeap() { return std::nullopt; }

  // By a thread that waits for a writer that is slow to stop. It gives up if a lock is taken, and
  // so is repeated.
  virtual void tryToStopSignals() {}
  // Called once before the last drain, whatever ends the recording. No sample is added after it.
  virtual void stopSampling() = 0;
  // Called once after the last frame has got its name.
  virtual void recordingClosed() = 0;
};

}  // namespace jloupe::agent
