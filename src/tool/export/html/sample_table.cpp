#include "tool/export/html/sample_table.h"

#include <algorithm>

#include "tool/analysis/ownership/waits.h"
#include "tool/analysis/quality/stack_warnings.h"

namespace jloupe::tool::html {
namespace {

// The bits of a sample's traits. They are of its recorded stack, which the page may not have.
constexpr unsigned kIdleSample = 1;
constexpr unsigned kBrokenSample = 2;
constexpr unsigned kTruncatedSample = 4;

// By stack, since looking at each sample's root would wait for memory each time.
IdVector<StackId, std::uint8_t> faultsOfStacks(const Selection& selection) {
  const Stacks& stacks = selection.profile().stacks;
  IdVector<StackId, std::uint8_t> faults(stacks.size());
  for (std::uint32_t id = 0; !selection.track().kind().isExact() && id < stacks.size(); ++id) {
    const StackFault fault = faultOfRoot(stacks, stacks[StackId{id}].front());
    faults[StackId{id}] = (fault == StackFault::Broken ? kBrokenSample : 0) |
                          (fault == StackFault::Truncated ? kTruncatedSample : 0);
  }
  return faults;
}

// Most columns are nearly constant. A run of one value is that, and how often it repeats.
class Runs {
 public:
  void add(std::uint64_t value) {
    if (value != value_) endRun();
    value_ = value;
    ++length_;
  }

  std::string finish() && {
    endRun();
    return std::move(bytes_);
  }

 private:
  void endRun() {
    if (length_ == 0) return;
    appendVarint(bytes_, value_);
    appendVarint(bytes_, std::exchange(length_, 0) - 1);
  }

  std::string bytes_;
  std::uint64_t value_ = 0;
  std::uint64_t length_ = 0;
};

}  // namespace

// By thread and time, and column by column, since that compresses best.
std::string encodeSamples(const Selection& selection, const UsersCode& users,
                          Numbering<ThreadId>& threads, Numbering<LabelSetId>& label_sets,
                          StackTable& stacks, const CodeTable& code, const SpanSections& spans) {
  struct TimedSample {
    std::int64_t millisecond;
    const Sample* sample;
  };
  const Instant start = selection.profile().start();
  std::vector<std::vector<TimedSample>> by_thread;
  for (const Sample* sample : selection.samples()) {
    const std::size_t thread = threads(sample->thread);
    by_thread.resize(std::max(by_thread.size(), thread + 1));
    const Duration time = std::max(sample->time, start) - start;
    by_thread[thread].push_back({time / std::chrono::milliseconds(1), sample});
  }

  std::string bytes;
  appendVarint(bytes, by_thread.size());
  for (const auto& samples : by_thread) appendVarint(bytes, samples.size());
  std::string stack_column;
  std::string instruction_column;
  Runs weights;
  Runs records;
  Runs labels;
  Runs traits;
  Runs span_numbers;
  const Profile& profile = selection.profile();
  const EventKind& kind = selection.track().kind();
  const bool may_idle = kind.hasStates() && !kind.isExact();
  const Waits waits(profile.stacks, users);
  const IdVector<StackId, std::uint8_t> faults = faultsOfStacks(selection);
  for (auto& samples : by_thread) {
    if (!std::ranges::is_sorted(samples, {}, &TimedSample::millisecond)) {
      std::ranges::stable_sort(samples, {}, &TimedSample::millisecond);
    }
    std::int64_t last = 0;
    for (const auto& [millisecond, sample] : samples) {
      appendVarint(bytes, millisecond - std::exchange(last, millisecond));
      appendVarint(stack_column, stacks.numberOf(selection.stackOf(*sample)));
      appendVarint(instruction_column, code.instructionOf(*sample));
      weights.add(sample->weight);
      records.add(selection.tallyOf(*sample).samples);
      labels.add(label_sets(sample->labels));
      const bool is_idle = may_idle && waits.isIdle(profile, *sample);
      traits.add(faults[sample->stack] | (is_idle ? kIdleSample : 0));
      span_numbers.add(spans.numberOf(sample->span));
    }
  }
  bytes.append(stack_column).append(instruction_column);
  for (Runs* column : {&weights, &records, &labels, &traits, &span_numbers}) {
    bytes += std::move(*column).finish();
  }
  return bytes;
}

}  // namespace jloupe::tool::html
