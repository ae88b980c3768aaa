#include "tool/export/views/parts.h"
#include "tool/export/views/writers.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

std::vector<const Sample*> earliestSamples(const Selection& selection, RowLimits limits) {
  std::vector<const Sample*> samples = selection.samples();
  std::ranges::stable_sort(samples, {}, &Sample::time);
  applyLimits(samples, limits, [](const Sample* sample) { return sample->weight; });
  return samples;
}

}  // namespace

void samplesText(const Selection& selection, const ViewOptions& options, Output& out) {
  const Profile& profile = selection.profile();
  const Instant start = profile.start();
  const auto samples = earliestSamples(selection, textLimits(selection, options));
  writeHeadline(selection, out);
  for (const Sample* sample : samples) {
    const ThreadState state = profile.labels.stateOf(sample->labels);
    const std::chrono::duration<double> time = sample->time - start;
    out.print("{}\n",
              out.bold(fmt::format(
                  "{:.6f} s  {}  {}{}{}", time.count(),
                  formatValue(sample->weight, selection.track().unit),
                  printable(profile.threads[sample->thread].name),
                  state == ThreadState::Unknown ? "" : fmt::format("  {}", stateName(state)),
                  sample->address == 0 ? "" : fmt::format("  {:#x}", sample->address))));
    const Stack stack = profile.stacks[selection.stackOf(*sample)];
    for (auto id = stack.rbegin(); id != stack.rend(); ++id) {
      const Frame& frame = profile.stacks[*id];
      out.print("  {:11}  {}\n", kindName(frame.kind),
                placeName(profile.stacks, frame.method, frame.line));
    }
    out.write("\n");
  }
  writeHiddenRows(selection.samples().size() - samples.size(), out);
}

void samplesJson(const Selection& selection, const ViewOptions& options, JsonWriter& json) {
  const Profile& profile = selection.profile();
  const Instant start = profile.start();
  json.member("start", start.time_since_epoch().count());
  const auto samples = earliestSamples(selection, jsonLimits(selection, options));
  json.objects("rows", samples, [&](const Sample* sample) {
    const Thread& thread = profile.threads[sample->thread];
    const Stack stack = profile.stacks[selection.stackOf(*sample)];
    const ThreadState state = profile.labels.stateOf(sample->labels);
    json.member("time", (sample->time - start).count());
    json.member("thread", thread.name);
    json.member("tid", thread.os_id);
    json.member("role", roleName(thread.role));
    if (state != ThreadState::Unknown) json.member("state", stateName(state));
    json.member("weight", sample->weight);
    json.member("address", fmt::format("{:#x}", sample->address));
    json.key("stack").array([&] {
      for (const FrameId frame : stack) json.value(profile.stacks.nameOf(frame));
    });
    json.objects("frames", stack, [&](FrameId id) {
      const Frame& frame = profile.stacks[id];
      json.member("method", profile.stacks[frame.method]);
      json.member("line", frame.line);
      json.member("kind", kindName(frame.kind));
    });
  });
}

}  // namespace jloupe::tool
