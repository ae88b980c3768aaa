#include "tool/analysis/tables/jvm/memory_tables.h"

#include <algorithm>
#include <map>

namespace jloupe::tool {
namespace {

// Functions that only pass a request on to the allocator.
bool wrapsAllocator(std::string_view name) {
  return name.starts_with("operator new") || name == "os::malloc" || name == "os::realloc" ||
         name == "AllocateHeap";
}

FrameId callerOfAllocator(const Stacks& stacks, Stack stack) {
  std::size_t depth = std::max<std::size_t>(stack.size() - 1, 1);
  while (depth > 1 && wrapsAllocator(stacks.nameOf(stack[depth - 1]))) --depth;
  return stack[depth - 1];
}

}  // namespace

std::vector<MemoryReading> MemoryCourse::wholeReadings(std::size_t most) const {
  std::vector<MemoryReading> whole = readings;
  std::erase_if(whole, [](const MemoryReading& reading) { return !reading.use.heap; });
  if (whole.empty()) whole = readings;
  if (whole.size() <= most) return whole;
  for (std::size_t i = 0; i < most; ++i) whole[i] = whole[i * (whole.size() - 1) / (most - 1)];
  whole.resize(most);
  return whole;
}

std::vector<MemoryCourse> memoryCourses(const Selection& selection) {
  const Profile& profile = selection.profile();
  const auto [from, to] = selection.within(Instant::min(), Instant::max());
  std::map<ProcessKey, MemoryCourse> by_process;
  for (const Recording& recording : profile.recordings) {
    if (!passes(recording, profile, selection.filter())) continue;
    for (const MemoryReading& reading : recording.usage.memory) {
      if (reading.time < from || reading.time >= to) continue;
      by_process.try_emplace(processOf(recording), MemoryCourse{&recording})
          .first->second.readings.push_back(reading);
    }
  }
  std::vector<MemoryCourse> courses;
  courses.reserve(by_process.size());
  for (auto& [process, course] : by_process) {
    std::ranges::stable_sort(course.readings, {}, &MemoryReading::time);
    courses.push_back(std::move(course));
  }
  return courses;
}

std::vector<HeldRow> heldTable(const Selection& blocks, const UsersCode& users) {
  const Profile& profile = blocks.profile();
  const Stacks& stacks = profile.stacks;
  struct Sum {
    HeldRow row;
    double weighted_age = 0;
  };
  std::map<std::tuple<MethodId, std::int32_t, MethodId>, Sum> sums;
  for (const Sample* sample : blocks.samples()) {
    const Stack stack = stacks[sample->stack];
    const FrameId caller = callerOfAllocator(stacks, stack);
    const FrameId place = users.placeIn(stack).value_or(caller);
    auto& [row, weighted_age] =
        sums[{stacks[place].method, stacks[place].line, stacks[caller].method}];
    const Duration age = profile.ageOf(*sample);
    row.place = place;
    row.caller = caller;
    row.tally += {sample->records, sample->weight};
    row.greatest_age = std::max(row.greatest_age, age);
    weighted_age += static_cast<double>(age.count()) * static_cast<double>(sample->weight);
  }
  std::vector<HeldRow> rows;
  rows.reserve(sums.size());
  for (auto& [key, sum] : sums) {
    const double bytes = std::max(static_cast<double>(sum.row.tally.value), 1.0);
    sum.row.mean_age = Duration(static_cast<Duration::rep>(sum.weighted_age / bytes));
    rows.push_back(sum.row);
  }
  std::ranges::stable_sort(rows, std::greater(),
                           [](const HeldRow& row) { return row.tally.value; });
  return rows;
}

}  // namespace jloupe::tool
