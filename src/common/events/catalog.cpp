#include "common/events/catalog.h"

#include <algorithm>
#include <array>

namespace jloupe {
namespace {

using enum EventSetting::Kind;

constexpr std::uint64_t kMicrosecond = 1000;
constexpr std::uint64_t kMillisecond = 1000 * kMicrosecond;

constexpr EventSetting kAllocationInterval{.kind = Size,
                                           .option = "alloc",
                                           .usual = 512 << 10,
                                           .help = "Bytes between samples of alloc and live"};

constexpr auto kEventKinds = std::to_array<EventKind>({
    {.name = kCpuEvent,
     .description = "the stack of a thread that has used an interval of CPU time",
     .can_be_chosen = true,
     .setting = {.kind = Interval,
                 .option = "interval",
                 .usual = 10 * kMillisecond,
                 .help = "CPU or wall time between samples",
                 .follows_interval = true}},
    {.name = kWallEvent,
     .description = "a look at each thread, whether it runs or waits",
     .can_be_chosen = true,
     .setting = {.kind = Interval,
                 .option = "wall",
                 .usual = 50 * kMillisecond,
                 .help = "Sample wall time too, at an interval of its own",
                 .follows_interval = true}},
    {.name = kAllocEvent,
     .description = "objects chosen at random by their size, each standing for many",
     .unit = Unit::Bytes,
     .can_be_chosen = true,
     .setting = kAllocationInterval},
    {.name = kLiveEvent,
     .description = "those sampled objects that outlived a collection",
     .unit = Unit::Bytes,
     .can_be_chosen = true,
     .setting = kAllocationInterval},
    {.name = kLockEvent,
     .description = "each wait for a lock that ended, and was not shorter than the threshold",
     .can_be_chosen = true,
     .setting = {.kind = Threshold,
                 .option = "lock",
                 .usual = 10 * kMicrosecond,
                 .help = "The shortest wait for a lock to record"}},
    {.name = kCallsEvent,
     .description = "every call, counted and timed",
     .can_be_chosen = true,
     .setting = {.takes_call_options = true}},
    {.name = kCountsEvent,
     .description = "every call, counted",
     .unit = Unit::Events,
     .can_be_chosen = true,
     .setting = {.takes_call_options = true}},
    {.name = kCountersEvent,
     .description = "totals of page faults, switches and the CPU's events",
     .unit = Unit::Events,
     .can_be_chosen = true,
     .setting = {.option = "counters",
                 .help = "Also count page faults, switches and the CPU's events"}},
});

}  // namespace

std::span<const EventKind> eventKinds() {
  return kEventKinds;
}

const EventKind* findEventKind(std::string_view name) {
  const auto* kind = std::ranges::find(kEventKinds, name, &EventKind::name);
  return kind == kEventKinds.end() ? nullptr : kind;
}

}  // namespace jloupe
