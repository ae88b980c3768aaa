#include "tool/export/collapsed.h"

#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tool/export/counts.h"
#include "tool/profile/collapsed_label.h"

namespace jloupe::tool {
namespace {

enum class LabelId : std::uint32_t { None };

// The text of each frame and thread, with its separator. Equal texts have one id.
class Labels {
 public:
  Labels(const Profile& profile, const CollapsedOptions& options) {
    texts_.add({});
    IdVector<MethodId, LabelId> plain;
    for (const std::string_view written : profile.writtenNames()) {
      std::string name(written);
      // A semicolon parts the frames, so async-profiler writes that of a descriptor as a bar.
      if (profile.naming.overloads == Overloads::ByDescriptor) std::ranges::replace(name, ';', '|');
      plain.add(intern(escapedName(name)));
    }
    for (const Frame& frame : profile.stacks.frames()) {
      std::string suffix;
      if (options.lines && frame.line != kNoLine) suffix = fmt::format(":{}", frame.line);
      if (options.kinds) suffix += kindSuffix(frame.kind);
      const std::string_view name = texts_[plain[frame.method]];
      frames_.add(suffix.empty() ? plain[frame.method]
                                 : intern(suffix.insert(0, name.substr(0, name.size() - 1))));
    }
    for (const LabelId label : frames_) frame_texts_.add(texts_[label]);
    for (const Thread& thread : profile.threads) {
      threads_.add(options.threads ? intern(threadFrame(thread)) : LabelId::None);
    }
  }

  LabelId operator[](FrameId frame) const { return frames_[frame]; }
  LabelId operator[](ThreadId thread) const { return threads_[thread]; }
  std::string_view operator[](LabelId label) const { return texts_[label]; }
  [[nodiscard]] std::string_view textOf(FrameId frame) const { return frame_texts_[frame]; }

 private:
  LabelId intern(const std::string& text) {
    const auto [entry, is_new] = ids_.try_emplace(text + ';', texts_.nextId());
    if (is_new) texts_.add(entry->first);
    return entry->second;
  }

  absl::node_hash_map<std::string, LabelId> ids_;
  IdVector<LabelId, std::string_view> texts_;
  IdVector<FrameId, LabelId> frames_;
  IdVector<FrameId, std::string_view> frame_texts_;
  IdVector<ThreadId, LabelId> threads_;
};

// Stacks that differ only in what is not printed, such as lines, become one.
IdVector<StackId, StackId> firstThatPrintsAlike(const Stacks& stacks, const Labels& labels) {
  const auto labelOf = [&](FrameId frame) { return labels[frame]; };
  std::vector<LabelId> scratch;
  const auto hash = [&](StackId stack) {
    scratch.resize(stacks[stack].size());
    std::ranges::transform(stacks[stack], scratch.begin(), labelOf);
    return absl::Hash<absl::string_view>()(absl::string_view(
        reinterpret_cast<const char*>(scratch.data()), scratch.size() * sizeof(LabelId)));
  };
  const auto equal = [&](StackId a, StackId b) {
    return std::ranges::equal(stacks[a], stacks[b], {}, labelOf, labelOf);
  };
  absl::flat_hash_set<StackId, decltype(hash), decltype(equal)> firsts(2 * stacks.size(), hash,
                                                                       equal);
  IdVector<StackId, StackId> result;
  while (result.size() < stacks.size()) result.add(*firsts.insert(result.nextId()).first);
  return result;
}

struct CountedLine {
  StackId stack;
  LabelId thread;
  std::uint64_t count;
};

void spell(std::span<const CountedLine> lines, const Stacks& stacks, const Labels& labels,
           fmt::memory_buffer& text) {
  const auto append = [&](std::string_view part) {
    const std::size_t size = text.size();
    text.resize(size + part.size());
    part.copy(text.data() + size, part.size());
  };
  for (const CountedLine& line : lines) {
    append(labels[line.thread]);
    for (const FrameId frame : stacks[line.stack]) append(labels.textOf(frame));
    text[text.size() - 1] = ' ';
    append(fmt::format_int(line.count).c_str());
    text.push_back('\n');
  }
}

// The text is often six times the recording, so one core spells a block while the other writes.
// Each writes the blocks that it has spelt, which are then still in its cache.
void writeLines(std::span<const CountedLine> lines, const Stacks& stacks, const Labels& labels,
                Output& out) {
  constexpr std::size_t kLinesOfBlock = 256;
  const std::size_t blocks = (lines.size() + kLinesOfBlock - 1) / kLinesOfBlock;
  std::mutex mutex;
  std::condition_variable turn_ended;
  std::atomic<std::size_t> taken = 0;
  std::size_t written = 0;
  const auto work = [&] {
    fmt::memory_buffer text;
    try {
      for (std::size_t block = taken++; block < blocks; block = taken++) {
        const std::span rest = lines.subspan(block * kLinesOfBlock);
        text.clear();
        spell(rest.first(std::min(rest.size(), kLinesOfBlock)), stacks, labels, text);
        std::unique_lock lock(mutex);
        turn_ended.wait(lock, [&] { return written >= block; });
        if (written > block) return;
        out.write({text.data(), text.size()});
        ++written;
        turn_ended.notify_all();
      }
    } catch (...) {
      const std::scoped_lock lock(mutex);
      written = blocks;  // Ends the other's wait.
      turn_ended.notify_all();
      throw;
    }
  };
  std::future<void> helper = std::async(work);
  work();
  helper.get();
}

}  // namespace

std::string threadFrame(const Thread& thread) {
  return fmt::format("[{} tid={}]", escapedName(thread.name), thread.os_id);
}

void writeCollapsed(const Selection& selection, const CollapsedOptions& options, Output& out) {
  const Stacks& stacks = selection.profile().stacks;
  const Labels labels(selection.profile(), options);
  const IdVector<StackId, StackId> printed = firstThatPrintsAlike(stacks, labels);

  // Only a stack's further threads cost a search.
  struct Line {
    LabelId thread{};
    std::uint64_t count = 0;
    bool used = false;
  };
  const bool is_exact = selection.track().kind().isExact();
  const bool counts_records =
      options.weight == Weight::Samples || (options.weight == Weight::Intervals && is_exact);
  IdVector<StackId, Line> first(stacks.size());
  std::map<std::pair<StackId, LabelId>, std::uint64_t> further;
  for (const Sample* sample : selection.samples()) {
    const StackId stack = printed[selection.stackOf(*sample)];
    const LabelId thread = labels[sample->thread];
    Line& line = first[stack];
    if (!line.used) line = {thread, 0, true};
    (line.thread == thread ? line.count : further[{stack, thread}]) +=
        counts_records ? selection.tallyOf(*sample).samples : sample->weight;
  }

  std::vector<std::pair<StackId, LabelId>> lines;
  std::vector<std::uint64_t> counts;
  for (std::uint32_t i = 0; i < stacks.size(); ++i) {
    const Line& line = first[StackId{i}];
    if (!line.used) continue;
    lines.emplace_back(StackId{i}, line.thread);
    counts.push_back(line.count);
  }
  for (const auto& [line, count] : further) {
    lines.push_back(line);
    counts.push_back(count);
  }
  const std::uint64_t weight_of_one =
      options.weight == Weight::Intervals && !is_exact ? weightOfOneCount(selection) : 1;
  divideFairly(counts, weight_of_one);

  std::vector<CountedLine> counted;
  counted.reserve(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    // The stack was rounded down, or it is the waiting of a call, which is no call.
    if (counts[i] == 0 && (weight_of_one > 1 || is_exact)) continue;
    counted.push_back({lines[i].first, lines[i].second, counts[i]});
  }
  writeLines(counted, stacks, labels, out);
}

}  // namespace jloupe::tool
