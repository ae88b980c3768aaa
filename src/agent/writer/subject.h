#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "agent/code/code_source.h"
#include "agent/store/live_object.h"
#include "agent/store/records.h"
#include "agent/store/sample_ring.h"
#include "agent/store/thread_description.h"
#include "agent/store/usage.h"
#include "common/perf/counter.h"

namespace jloupe::agent {

// As the JVM gave them: the writer masks secrets.
struct JvmFacts {
  std::string name;
  std::string version;
  std::vector<std::string> arguments;  // The JVM's own, such as -Xmx1g and -Dkey=value.
  std::vector<std::string> flags;      // From a flags file.
  std::string java_command;            // The main class or jar, and its arguments.
  std::vector<std::pair<std::string, std::string>> properties;
  std::string clock;
  std::int32_t first_detailed_compile_id = 0;
  std::vector<CounterSetup> perf_events{};  // In the order of the options.
};

class CallCounting;

// The JVM as the writer sees it. Only the writer thread calls it, and that is no Java thread.
class Subject {
 public:
  Subject() = default;
  virtual ~Subject() = default;
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  virtual JvmFacts facts() = 0;
  virtual bool hasNewFacts() { return false; }  // Since they were last asked for.
  virtual ThreadDescription describe(ThreadId thread) = 0;
  virtual std::string nameOf(const StubRecord& stub) = 0;
  virtual CodeSource& code() = 0;
  virtual Usage takeUsage() = 0;  // At each flush.
  virtual CallCounting* calls() { return nullptr; }

  // The samples that wait outside the store, for the threads that stand still. The second form
  // also ends the generation that they belong to.
  virtual void takeBatches(const SampleSink& /*take*/) {}
  virtual void switchGeneration(const std::function<void()>& end_generation,
                                const SampleSink& /*take*/) {
    end_generation();
  }
  // The newest. Null unless `live` is recorded.
  virtual std::shared_ptr<const LiveSurvey> liveSurvey() { return nullptr; }

  // Runs `drain`, which returns whether it took every sample pushed before it began. Threads that
  // have ended can be described until then.
  virtual void withEndedThreads(const std::function<bool()>& drain) = 0;

  virtual void writerStarted() = 0;
  virtual void tick() = 0;  // About every 100 ms.

  // Called once before the last drain, whatever ends the recording. No sample is added after it.
  virtual void stopSampling() = 0;
};

}  // namespace jloupe::agent
