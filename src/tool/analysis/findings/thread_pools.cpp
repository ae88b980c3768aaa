#include <absl/container/flat_hash_map.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "tool/analysis/findings/call_matcher.h"
#include "tool/analysis/findings/places.h"
#include "tool/analysis/findings/rules.h"

// Samples do not show a pool's queue. So a pool counts as exhausted if its threads are never idle,
// mostly wait, and something shows that more tasks are due.

namespace jloupe::tool {
namespace {

constexpr double kMostIdleShare = 0.05;
constexpr double kLeastHeldUpShare = 0.5;
constexpr double kLeastPoolShare = 0.1;
constexpr double kNeverIdleShare = 0.002;
constexpr std::size_t kUsualServerThreads = 200;  // The default limit of Tomcat and Jetty.

constexpr const char* kWorkerLoops =
    "*.ThreadPoolExecutor.runWorker java.util.concurrent.ForkJoinPool.runWorker "
    "org.eclipse.jetty.util.thread.QueuedThreadPool$Runner.run";
constexpr const char* kServerLoops =
    "org.apache.tomcat.util.threads.* org.eclipse.jetty.util.* sun.net.httpserver.* io.grpc.*";
constexpr const char* kWaitsForTasks =
    "java.util.concurrent.FutureTask.get java.util.concurrent.CompletableFuture.get "
    "java.util.concurrent.CompletableFuture.join java.util.concurrent.ForkJoinTask.*wait* "
    "java.util.concurrent.*Queue.put";

struct ThreadPool {
  std::set<std::string_view> threads;
  bool is_of_server = false;
  std::uint64_t time = 0;
  std::uint64_t idle = 0;
  Tally held_up;  // In waits that no other rule explains.
  std::map<Place, Tally> held_up_at;
  std::uint64_t awaiting_tasks = 0;  // A part of `time`.
};

struct PoolSurvey {
  std::map<std::string_view, ThreadPool> pools;  // By the name without its number.
  std::uint64_t working = 0;
  std::uint64_t awaiting_tasks = 0;
};

PoolSurvey surveyPools(const RuleInput& seen, const Selection& wall) {
  const Profile& profile = seen.profile();
  const Stacks& stacks = profile.stacks;
  const Waits waits(stacks, seen.users());
  const CallMatcher matcher(stacks, seen.users(), waits);
  const MethodSet worker_loops(stacks, kWorkerLoops);
  const MethodSet server_loops(stacks, kServerLoops);
  const MethodSet waits_for_tasks(stacks, kWaitsForTasks);

  using Key = std::tuple<ThreadId, StackId, bool>;
  absl::flat_hash_map<Key, Tally> sums;
  for (const Sample* sample : wall.samples()) {
    if (profile.threads[sample->thread].role != ThreadRole::Application) continue;
    const ThreadState state = profile.labels.stateOf(sample->labels);
    const bool waits_freely =
        isOffCpu(state) && state != ThreadState::Runnable && state != ThreadState::Blocked;
    sums[{sample->thread, sample->stack, waits_freely}] += {sample->records, sample->weight};
  }

  PoolSurvey survey;
  for (const auto& [key, tally] : sums) {
    const auto& [thread, id, is_waiting] = key;
    const Stack stack = stacks[id];
    const bool is_idle = is_waiting && waits.isForWork(stack);
    const bool awaits_tasks = is_waiting && !is_idle && waits_for_tasks.hasAny(stack);
    if (!is_idle) survey.working += tally.value;
    if (awaits_tasks) survey.awaiting_tasks += tally.value;
    if (!worker_loops.hasAny(stack)) continue;

    const std::string_view name = profile.threads[thread].name;
    ThreadPool& pool = survey.pools[name.substr(0, name.find_last_not_of("0123456789") + 1)];
    pool.threads.insert(name);
    pool.is_of_server |= server_loops.hasAny(stack);
    pool.time += tally.value;
    if (is_idle) pool.idle += tally.value;
    if (awaits_tasks) pool.awaiting_tasks += tally.value;
    if (!is_waiting || is_idle || awaits_tasks || matcher.match(stack, Spending::Waiting)) continue;
    pool.held_up += tally;
    if (const std::optional<Place> place = placeIn(seen, stack)) pool.held_up_at[*place] += tally;
  }
  return survey;
}

// `callers` is how many other threads waited for tasks, on average. With no more callers than
// workers each may have its own, but a single one that waits has usually handed over many tasks.
bool hasTasksDue(const ThreadPool& pool, double callers) {
  const auto workers = static_cast<double>(pool.threads.size());
  // A server's clients are not in the profile. But a pool that can still grow keeps spare threads.
  if (pool.is_of_server) {
    return pool.threads.size() >= kUsualServerThreads ||
           shareOf(pool.idle, pool.time) <= kNeverIdleShare;
  }
  return callers > workers + 0.5 || (workers > 1 && callers > 0.5 && callers < 1.5);
}

}  // namespace

void findExhaustedThreadPools(const RuleInput& seen, std::vector<Finding>& found) {
  const Selection* wall = seen.of(kWallEvent);
  // A part of a pool's threads, or of their time, does not show whether one was free.
  const Filter& filter = seen.selection().filter();
  if (wall == nullptr || filter.looksAtFrames() || filter.looksAtSpans() ||
      !filter.states.empty() || !filter.labels.empty() || !filter.threads.empty()) {
    return;
  }
  const PoolSurvey survey = surveyPools(seen, *wall);
  for (const auto& [name, pool] : survey.pools) {
    const std::uint64_t of_callers = survey.awaiting_tasks - pool.awaiting_tasks;
    const double callers = shareOf(of_callers * pool.threads.size(), pool.time);
    const Tally lost{pool.held_up.samples, pool.held_up.value + of_callers};
    if (shareOf(pool.idle, pool.time) > kMostIdleShare || !hasTasksDue(pool, callers) ||
        !isSurelyAtLeast(kLeastHeldUpShare, pool.held_up, pool.time) ||
        !isSurelyAtLeast(kLeastPoolShare, lost, survey.working)) {
      continue;
    }
    Finding& finding = found.emplace_back(Finding{
        .code = kExhaustionCode,
        .title = "no thread of a pool is free",
        .costs = {{shareOf(lost.value, survey.working), kOfWallTime}},
        .evidence = fmt::format("The pool {}* has {}, busy for {} of the time and waiting for {}.",
                                name, formatCount(pool.threads.size(), "thread"),
                                formatShare(pool.time - pool.idle, pool.time),
                                formatShare(pool.held_up.value, pool.time)),
        .advice = "Enlarge the pool, or move this wait to virtual threads or a pool of its own.",
        .more = {.event = kWallEvent}});
    if (callers >= 0.5) {
      finding.evidence += fmt::format(" On average {} waited for tasks.",
                                      formatCount(std::lround(callers), "other thread"));
    }
    if (const std::optional<PlaceSum> largest = largestOf(pool.held_up_at)) {
      finding.place = largest->place;
      finding.more.focus = largest->place.method;
    }
  }
}

}  // namespace jloupe::tool
