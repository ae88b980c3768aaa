#include "tool/import/xctrace/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tool/import/lines.h"
#include "tool/import/xctrace/backtraces.h"
#include "tool/import/xctrace/contents.h"
#include "tool/import/xctrace/nodes.h"
#include "tool/profile/errors.h"
#include "tool/profile/text.h"

namespace jloupe::tool::xctrace {
namespace {

// From "Main Thread  0xd43ff (java, pid: 1512)" or "Main Thread (0xd43ff) (java, pid: 1512)".
std::string_view threadNameIn(std::string_view label, std::uint64_t tid) {
  label = label.substr(0, label.rfind(fmt::format("{:#x}", tid), label.rfind(", pid: ")));
  if (label.ends_with('(')) label.remove_suffix(1);
  // HotSpot adds this on macOS.
  constexpr std::string_view kJava = "Java: ";
  return trimmed(label.substr(label.starts_with(kJava) ? kJava.size() : 0));
}

class TableReader : public XmlHandler {
 public:
  TableReader(const std::string& file, Stacks& stacks) : file_(file), backtraces_(stacks) {
    backtraces_.begin("");
    no_backtrace_ = backtraces_.end();
    threads_.push_back({});
  }

  bool start(std::string_view name, Attributes attributes) override {
    Open& open = open_.emplace_back(Open{tagOf(name)});
    if (open.tag == Tag::Schema) readSchema(attributes["name"]);
    if (!is_profile_) open.tag = Tag::Other;
    if (open.tag == Tag::Other) return false;
    if (const std::string_view ref = attributes["ref"]; !ref.empty()) {
      open.value = nodes_.find(numberIn(ref), open.tag);
      if (!open.value) fail(fmt::format("refers to a <{}> {} that it does not hold", name, ref));
      return false;
    }
    open.id = parseDecimal(attributes["id"]).value_or(0);
    switch (open.tag) {
      case Tag::Row: row_ = {.backtrace = no_backtrace_}; return false;
      case Tag::Thread: thread_ = {.label = std::string(attributes["fmt"])}; return false;
      case Tag::Process: process_label_ = attributes["fmt"]; return false;
      case Tag::Backtrace: backtraces_.begin(attributes["fmt"]); return false;
      case Tag::Frame: backtraces_.beginFrame(attributes); return false;
      case Tag::Binary: open.value = backtraces_.defineBinary(attributes); return false;
      default: return true;
    }
  }

  void end(std::string_view text) override {
    const Open open = open_.back();
    open_.pop_back();
    if (open.tag == Tag::Other || open.tag == Tag::Schema) return;
    if (open.tag == Tag::Row) return addRow();
    const std::uint64_t value = open.value ? *open.value : valueOf(open.tag, text);
    if (open.id != 0) nodes_.put(open.id, open.tag, value);
    handOver(open.tag, value, open_.back());
  }

  std::vector<ProcessTable> finish() && {
    if (!has_profile_) {
      throw Failure(
          schema_.empty()
              ? fmt::format("{} holds no table.", file_)
              : fmt::format("{} is the table {}, which is not a profile.", file_, schema_),
          fmt::format("Export time-profile, cpu-profile or counters-profile: xctrace export "
                      "--input FILE.trace --xpath '{}'",
                      xpathOf("time-profile")));
    }
    if (processes_.empty()) fail("has no rows");
    if (!has_stacks_) fail("has rows, but no stacks that jloupe can read");
    std::vector<ProcessTable> tables;
    for (auto& [pid, process] : processes_) {
      process.table.file = file_;
      process.table.pid = pid;
      process.table.name = process_names_[pid];
      tables.push_back(std::move(process.table));
    }
    return tables;
  }

 private:
  struct Open {
    Tag tag;
    std::uint64_t id = 0;
    std::optional<std::uint64_t> value{};  // If it is known before the element's end.
  };

  struct Process {
    ProcessTable table;
    absl::flat_hash_map<std::pair<std::uint64_t, std::string>, ThreadId> threads;
    std::array<std::optional<std::size_t>, 4> tracks;  // In the order of weightTrack().
  };

  struct KnownThread {
    std::string label;
    std::uint64_t tid = 0;
    std::uint64_t pid = 0;
    Process* process = nullptr;  // From its first row on.
    ThreadId id{};
  };

  struct Row {
    std::uint64_t backtrace;
    std::uint64_t time = 0;
    std::uint64_t thread = 0;
    bool is_running = true;
    Tag measure = Tag::Other;
    std::uint64_t weight = 0;
    std::optional<std::uint64_t> counters{};
  };

  void readSchema(std::string_view name) {
    schema_ = shortened(name, 100);
    is_profile_ = std::ranges::count(kProfileTables, name) > 0;
    has_profile_ |= is_profile_;
  }

  std::uint64_t valueOf(Tag tag, std::string_view text) {
    switch (tag) {
      case Tag::Frame: return backtraces_.endFrame();
      case Tag::Backtrace: return backtraces_.end();
      case Tag::State: return text.find("Running") != std::string_view::npos ? 1 : 0;
      case Tag::Thread: threads_.push_back(thread_); return threads_.size() - 1;
      case Tag::Process:
        process_names_[pid_] = process_label_.substr(0, process_label_.rfind(" ("));
        return pid_;
      case Tag::Counters:
      case Tag::Addresses: {
        const std::size_t first = lists_.size();
        lists_.push_back(0);
        for (std::string_view word; !(word = takeWord(text)).empty();)
          lists_.push_back(numberIn(word));
        lists_[first] = lists_.size() - first - 1;
        return first;
      }
      default: return numberIn(takeWord(text));
    }
  }

  void handOver(Tag tag, std::uint64_t value, Open& parent) {
    switch (tag) {
      case Tag::Frame: return backtraces_.addFrame(value);
      case Tag::Binary: return backtraces_.setBinary(value);
      case Tag::Addresses: return backtraces_.addAddresses(listAt(value));
      case Tag::Time: row_.time = value; break;
      case Tag::Thread: row_.thread = value; break;
      case Tag::Tid: thread_.tid = value; break;
      case Tag::Pid: pid_ = value; break;
      case Tag::Process: thread_.pid = value; break;
      case Tag::State: row_.is_running = value != 0; break;
      case Tag::Counters: row_.counters = value; break;
      case Tag::Backtrace:
        row_.backtrace = value;
        if (parent.tag == Tag::Backtrace) parent.value = value;  // Xcode 26.4 wraps it.
        break;
      default: row_.measure = tag; row_.weight = value;
    }
  }

  void addRow() {
    constexpr std::size_t kMostCounters = 64;
    constexpr std::uint64_t kLatestTime = std::uint64_t{1} << 62;
    if (row_.measure == Tag::Other && !row_.counters) fail("has a row without a weight");
    if (row_.time > kLatestTime) fail("has a time of over a century");
    KnownThread& thread = threads_[row_.thread];
    if (thread.process == nullptr) enroll(thread);
    ProcessTable& table = thread.process->table;
    const auto [stack, address] = backtraces_[row_.backtrace];
    has_stacks_ |= address != 0;
    Sample sample{Instant(Duration(row_.time)), row_.weight, address, stack, thread.id};
    if (row_.measure != Tag::Other) table.batch.add(weightTrack(*thread.process), sample);
    if (!row_.counters) return;
    const std::span<const std::uint64_t> counters = listAt(*row_.counters);
    if (counters.size() > kMostCounters) fail("has more than 64 counters");
    for (std::size_t i = 0; i < counters.size(); ++i) {
      if (i == table.counter_tracks.size()) {
        table.counter_tracks.push_back(table.batch.trackFor(fmt::format("counter-{}", i + 1),
                                                            Unit::Events, {.clock = schema_}));
      }
      sample.weight = counters[i];
      table.batch.add(table.counter_tracks[i], sample);
    }
  }

  void enroll(KnownThread& thread) {
    thread.process = &processes_[thread.pid];
    const std::string name(threadNameIn(thread.label, thread.tid));
    const auto [entry, is_new] = thread.process->threads.try_emplace({thread.tid, name});
    if (is_new) entry->second = thread.process->table.batch.addThread(name, thread.tid);
    thread.id = entry->second;
  }

  std::size_t weightTrack(Process& process) const {
    constexpr std::array<std::string_view, 4> kEvents = {kCpuEvent, "waiting", "cycles",
                                                         "pmi-event"};
    const bool is_time = row_.measure == Tag::Weight;
    const std::size_t which =
        is_time ? (row_.is_running ? 0 : 1) : (row_.measure == Tag::Cycles ? 2 : 3);
    std::optional<std::size_t>& track = process.tracks.at(which);
    if (!track) {
      track = process.table.batch.trackFor(std::string(kEvents.at(which)),
                                           is_time ? Unit::Nanoseconds : Unit::Events,
                                           {.clock = schema_});
      if (row_.measure == Tag::Trigger) process.table.trigger_track = track;
    }
    return *track;
  }

  [[nodiscard]] std::span<const std::uint64_t> listAt(std::uint64_t index) const {
    return std::span(lists_).subspan(index + 1, lists_[index]);
  }

  [[nodiscard]] std::uint64_t numberIn(std::string_view word) const {
    const std::optional<std::uint64_t> number = parseDecimal(word);
    if (!number) fail(fmt::format("has \"{}\" where a number belongs", shortened(word, 40)));
    return *number;
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw Failure(fmt::format("the table in {} {}.", file_, problem),
                  "Export all of it again, from a run that was long enough to be sampled.");
  }

  const std::string& file_;
  Backtraces backtraces_;
  std::uint64_t no_backtrace_;
  Nodes nodes_;
  std::vector<std::uint64_t> lists_;  // Each is its length, then its numbers.
  std::vector<KnownThread> threads_;
  std::map<std::uint64_t, Process> processes_;
  std::map<std::uint64_t, std::string> process_names_;
  std::string schema_;
  bool is_profile_ = false;
  bool has_profile_ = false;
  bool has_stacks_ = false;

  // Of the elements that are open.
  std::vector<Open> open_;
  Row row_{};
  KnownThread thread_;
  std::string process_label_;
  std::uint64_t pid_ = 0;
};

}  // namespace

std::vector<ProcessTable> readTable(Input& input, std::size_t lines_before, Profile& profile) {
  TableReader reader(input.name(), profile.stacks);
  const bool is_whole = readXml(input, lines_before, reader);
  std::vector<ProcessTable> tables = std::move(reader).finish();
  if (!is_whole) {
    profile.warn(
        {"torn-file", fmt::format("{} is cut short. Its whole rows were read.", input.name())});
  }
  return tables;
}

}  // namespace jloupe::tool::xctrace
