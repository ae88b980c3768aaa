#include "agent/os/signal_quota.h"

#include <sys/resource.h>

#include <algorithm>
#include <charconv>
#include <string_view>

#include "common/os/descriptor.h"

namespace jloupe::agent {
namespace {

// The line is "SigQ: QUEUED/LIMIT". 0 where /proc is not mounted.
std::size_t countQueuedSignals() {
  constexpr std::string_view kLabel = "\nSigQ:\t";
  const std::string status = contentOrNothing("/proc/self/status");
  const std::size_t line = status.find(kLabel);
  std::size_t queued = 0;
  if (line != std::string_view::npos) {
    std::from_chars(status.data() + line + kLabel.size(), status.data() + status.size(), queued);
  }
  return queued;
}

}  // namespace

std::size_t shareOfQueuedSignals(std::size_t held, std::size_t one_in) {
  rlimit limit{};
  getrlimit(RLIMIT_SIGPENDING, &limit);
  const std::size_t of_others = std::max(countQueuedSignals(), held) - held;
  const std::size_t left = limit.rlim_cur - std::min<std::size_t>(of_others, limit.rlim_cur);
  return left / one_in;
}

}  // namespace jloupe::agent
