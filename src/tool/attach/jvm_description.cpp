#include "tool/attach/jvm_description.h"

#include <algorithm>
#include <array>

#include "common/jvm/thread_role.h"
#include "common/jvm/vm_statistics.h"
#include "tool/attach/java_command.h"

namespace jloupe::tool::attach {
namespace {

struct CollectorTrace {
  std::string_view name;
  std::string_view flag;
  std::string_view thread_prefix = {};
};

// The first whose thread exists decides.
constexpr auto kCollectorTraces = std::to_array<CollectorTrace>({
    {"G1", "UseG1GC", "G1 "},  // From JDK 27, its marking threads start only when needed.
    {"ZGC", "UseZGC", "ZDirector"},
    {"ZGC", "UseZGC", "XDirector"},
    {"Shenandoah", "UseShenandoahGC", "Shenand"},
    {"Shenandoah", "UseShenandoahGC", "ShenWorker#"},
    {"CMS", "UseConcMarkSweepGC", "CMS Main Thread"},
    {"Parallel", "UseParallelGC", "GC Thread#"},
    {"Parallel", "UseParallelGC", "ParGC Thread#"},
    {"Serial", "UseSerialGC"},
    {"Epsilon", "UseEpsilonGC"},
});

std::optional<std::string> collectorWithoutCounters(const Process& process,
                                                    const ProcessFiles& files) {
  const JavaCommand command(process, files);
  for (const CollectorTrace& trace : kCollectorTraces) {
    if (command.turnsOn(trace.flag)) return std::string(trace.name);
  }
  const std::vector<std::string> threads = process.threadNames();
  for (const CollectorTrace& trace : kCollectorTraces) {
    const auto isIts = [&](const auto& name) { return name.starts_with(trace.thread_prefix); };
    if (!trace.thread_prefix.empty() && std::ranges::any_of(threads, isIts)) {
      return std::string(trace.name);
    }
  }
  const bool has_gc_threads = std::ranges::count(threads, ThreadRole::Gc, roleOfVmThread) > 0;
  if (!has_gc_threads && std::ranges::count(threads, kVmThreadName) > 0) return "Serial";
  return std::nullopt;
}

// A JDK's folder has a file `release`. That of JDK 8 is four folders above libjvm.so.
std::optional<std::string> versionWithoutCounters(const JvmState& state) {
  constexpr std::string_view kLabel = "\nJAVA_VERSION=\"";
  std::string folder = state.libjvm();
  for (int level = 0; level <= 4 && !folder.empty(); ++level) {
    folder.erase(folder.rfind('/'));
    const std::string text = "\n" + state.files().openToRead(folder + "/release").readUpTo(1 << 16);
    if (const std::size_t label = text.find(kLabel); label != std::string::npos) {
      const std::size_t start = label + kLabel.size();
      return text.substr(start, text.find_first_of("\"\n", start) - start);
    }
  }
  return std::nullopt;
}

}  // namespace

JvmDescription describeJvm(const Process& process, const JvmState& state) {
  JvmDescription jvm;
  jvm.pid = process.id();
  jvm.inner_pid = process.innerId();
  jvm.user = userName(state.files().owner().user);
  jvm.uptime = process.age();
  if (const auto& data = state.perfData(); data && !data->counters().empty()) {
    jvm.has_counters = true;
    jvm.version = data->text("java.property.java.version");
    // Before it is complete, the lack of a counter says nothing.
    if (data->state() == PerfData::State::Complete) jvm.collector = statisticsOf(*data).collector;
  } else {
    jvm.collector = collectorWithoutCounters(process, state.files());
  }
  if (!jvm.version) jvm.version = versionWithoutCounters(state);
  if (std::string main = state.application(); !main.empty()) jvm.main_class = std::move(main);
  return jvm;
}

}  // namespace jloupe::tool::attach
