#include "tool/cli/attached/recompilation.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <thread>

#include "common/jvm/thread_role.h"
#include "tool/attach/watched_jvm.h"
#include "tool/cli/messages.h"
#include "tool/cli/progress.h"

namespace jloupe::tool {
namespace {

struct CompilersWork {
  std::uint64_t last_id = 0;
  Duration cpu{};
  Duration process_cpu{};
};

CompilersWork workSoFar(const attach::WatchedJvm& jvm, std::uint64_t last_id) {
  const Observation seen = jvm.observe();
  CompilersWork work{.last_id = last_id, .process_cpu = seen.process_cpu};
  for (const ThreadObservation& thread : seen.threads) {
    if (roleOfVmThread(thread.name) == ThreadRole::Jit) work.cpu += thread.cpu;
  }
  return work;
}

// One large method can take C2 a second, in which no other is done. A method gets its id when it
// is queued, so only the compilers' CPU time shows a long queue.
void awaitCalmCompilers(const attach::RemoteAgent& agent, std::uint64_t first_id,
                        Progress& progress) {
  constexpr std::chrono::milliseconds kStep(500);
  constexpr Duration kNegligibleCpu = std::chrono::milliseconds(100);
  constexpr std::size_t kCalmSteps = 4;
  constexpr int kMostSteps = 120;
  const attach::WatchedJvm jvm(fmt::to_string(agent.jvm().id()));
  std::deque<CompilersWork> steps{workSoFar(jvm, first_id)};
  std::uint64_t busiest = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    std::this_thread::sleep_for(kStep);
    const CompilersWork now = workSoFar(jvm, std::max(steps.back().last_id, agent.recompile()));
    steps.push_back(now);
    progress.show(fmt::format("compiled {}", formatCount(now.last_id - first_id, "method")));
    if (steps.size() <= kCalmSteps) continue;
    const CompilersWork before = steps.front();
    steps.pop_front();
    const std::uint64_t queued = now.last_id - before.last_id;
    busiest = std::max(busiest, queued);
    if (queued <= std::max<std::uint64_t>(busiest / 20, 2) &&
        now.cpu - before.cpu <=
            std::max((now.process_cpu - before.process_cpu) / 5, kNegligibleCpu)) {
      return;
    }
  }
  say("The JVM still compiles much after a minute. Recording starts all the same.");
}

}  // namespace

void recompileAndWait(const attach::RemoteAgent& agent) {
  if (const auto running = agent.status(); running && !running->finished) return;
  say(
      fmt::format("{} compiles its code again, with full debug info. The application is slower "
                  "until that is done, and recording starts then.",
                  agent.jvm().id()));
  std::uint64_t first_id = 0;
  try {
    first_id = agent.recompile();
  } catch (const Failure& failure) {
    return say(failure);
  }
  Progress progress("Waiting for the compilers.");
  awaitCalmCompilers(agent, first_id, progress);
}

}  // namespace jloupe::tool
