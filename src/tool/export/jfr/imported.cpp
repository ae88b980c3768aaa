#include "tool/export/jfr/imported.h"

#include <set>

#include "common/events/schema/schema.h"
#include "common/jfr/metadata.h"
#include "tool/export/jfr/pools.h"

namespace jloupe::tool {
namespace {

using jfr::Encoded;
using jfr::Encoder;
using jfr::Ticks;

Encoder packTexts(const std::vector<CodeText>& texts) {
  Encoder packed;
  std::uint32_t before = 0;
  for (const auto& [offset, text] : texts) {
    packed.put(offset - std::exchange(before, offset), text.size(), Encoded{text});
  }
  return packed;
}

// One recording, as one chunk.
class ChunkOfRecording {
 public:
  ChunkOfRecording(const Profile& profile, const Recording& recording, jfr_export::Pools& pools,
                   Instant origin)
      : profile_(profile), recording_(recording), pools_(pools), origin_(origin) {
    pools.beginChunk();
  }

  // Returns the index by which its samples name it, or nothing for CPU samples.
  std::optional<std::size_t> addEvent(const Track& track) {
    const Sampling& sampling = recording_.sampling.at(track.event);
    const bool is_time = track.unit == Unit::Nanoseconds;
    if (is_time && track.kind().is_cpu_time) {
      put(schema::Recording{.version = JLOUPE_VERSION,
                            .event = track.event,
                            .clock = sampling.clock,
                            .interval = sampling.interval});
      return std::nullopt;
    }
    put(schema::PerfEvent{
        .index = perf_events_,
        .event = track.event,
        .clock = sampling.clock,
        .is_time = is_time,
        .period = is_time ? static_cast<std::uint64_t>(sampling.interval.count()) : sampling.period,
        .precision = sampling.precision});
    return perf_events_++;
  }

  void addSample(const Sample& sample, std::optional<std::size_t> event) {
    const auto [known, is_new] = threads_.try_emplace(sample.thread);
    if (is_new) {
      known->second = pools_.thread(sample.thread);
      put(schema::ThreadRole{.thread = known->second,
                             .role = roleName(profile_.threads[sample.thread].role)});
    }
    const std::uint64_t thread = known->second;
    const std::uint64_t stack = pools_.stack(sample.stack);
    const std::uint32_t code = static_cast<std::uint32_t>(sample.code) + 1;
    if (sample.code != kNoCode && code_.insert(sample.code).second)
      addCode(code, profile_.code[sample.code]);
    const Ticks time = sample.time - origin_;
    if (event) {
      schema::write(events_, schema::PerfSample{.start_time = time,
                                                .thread = thread,
                                                .stack = stack,
                                                .index = *event,
                                                .weight = sample.weight,
                                                .address = sample.address,
                                                .code = code});
    } else {
      schema::write(
          events_,
          schema::ExecutionSample{
              .start_time = time, .thread = thread, .stack = stack, .state = jfr::kCpuSampleState});
      schema::write(events_, schema::Sample{.start_time = time,
                                            .thread = thread,
                                            .weight = sample.weight,
                                            .address = sample.address,
                                            .code = code});
    }
  }

  void write(std::pair<Instant, Instant> span, Output& out) {
    put(schema::Imported{.recorder = recorderName(recording_.recorder),
                         .timing = timingName(recording_.timing)});
    if (const std::optional<Jvm>& jvm = recording_.jvm) {
      put(schema::JvmInformation{.jvm_name = jvm->name,
                                 .jvm_version = jvm->version,
                                 .jvm_arguments = jvm->arguments,
                                 .java_arguments = jvm->application,
                                 .jvm_start_time = jvm->start_millis,
                                 .pid = jvm->pid});
    }
    if (!recording_.java_home.empty())
      put(schema::InitialSystemProperty{.key = "java.home", .value = recording_.java_home});
    for (const auto& [code, message, event] : profile_.warnings)
      put(schema::Warning{.code = code, .message = message, .event = event});
    put(schema::RecordingEnd{});

    const std::string metadata = jfr::metadataEvent(schema::declarations(), {});
    const std::uint64_t before_events = jfr::ChunkHeader::kSize + metadata.size();
    const std::uint64_t checkpoint_at = before_events + events_.size();
    jfr::Checkpoint checkpoint;
    checkpoint.addFixedPools();
    pools_.writeTo(checkpoint);
    checkpoint.writeTo(events_, span.first - origin_, 0);
    out.write(encode(jfr::ChunkHeader{before_events + events_.size(), checkpoint_at,
                                      span.first.time_since_epoch(), span.first - origin_,
                                      span.second - span.first}));
    out.write(metadata);
    out.write(events_.bytes());
  }

 private:
  // For the events that have no time of their own.
  template <typename Event>
  void put(Event event) {
    event.start_time = recording_.start - origin_;
    schema::write(events_, event);
  }

  void addCode(std::uint32_t id, const Code& code) {
    constexpr std::array<std::string_view, 3> kKinds = {"compiled", "stub", "interpreter"};
    const Stacks& stacks = profile_.stacks;
    std::vector<schema::StackFrame> methods;
    const auto addMethod = [&](std::string_view name, FrameKind kind) {
      methods.push_back({.method = pools_.method(name, kind), .type = jfr::FrameType::Compiled});
      return static_cast<std::uint32_t>(methods.size() - 1);
    };
    Encoder scopes;
    for (const CodeScope& scope : code.scopes) {
      const std::uint32_t index = addMethod(stacks[scope.method], FrameKind::Compiled);
      scopes.put(index, std::max(scope.line, 0), std::int64_t{scope.bytecode_index} + 1,
                 scope.caller == CodeScope::kNoCaller ? 0 : index - scope.caller);
    }
    Encoder records;
    for (std::uint32_t before = 0; const auto& [offset, scope] : code.records) {
      records.put(offset - std::exchange(before, offset), scope);
    }
    Encoder targets;
    for (std::uint64_t before = 0; const auto& [address, name] : code.targets) {
      targets.put(address - std::exchange(before, address), 2 * addMethod(name, FrameKind::Stub));
    }
    const FrameKind kind = code.kind == CodeKind::Compiled ? FrameKind::Compiled : FrameKind::Stub;
    const Compilation& made = code.compilation;
    put(schema::Code{.id = id,
                     .kind = kKinds.at(static_cast<std::size_t>(code.kind)),
                     .method = pools_.method(
                         stacks[code.name], kind,
                         code.descriptor.empty() ? jfr::kUnknownDescriptor : code.descriptor),
                     .address = code.address,
                     .size = code.size,
                     .compile_id = made.id,
                     .compiler = made.compiler,
                     .tier = made.tier,
                     .is_osr = made.is_osr,
                     .is_detailed = made.is_detailed,
                     .verified_entry = made.verified_entry,
                     .stubs_offset = made.stubs_offset,
                     .bytes = std::string_view(code.bytes),
                     .methods = std::move(methods),
                     .scopes = scopes.bytes(),
                     .records = records.bytes(),
                     .targets = targets.bytes()});

    const LoggedParts& parts = code.logged.value();
    Encoder gaps;
    for (std::uint32_t before = 0; const auto& [begin, end] : parts.gaps) {
      gaps.put(begin - std::exchange(before, end), end - begin);
    }
    put(schema::LoggedCode{
        .id = id,
        .architecture = parts.architecture == Architecture::AArch64 ? "aarch64" : "x86_64",
        .printed = packTexts(parts.printed).bytes(),
        .callees = packTexts(parts.callees).bytes(),
        .gaps = gaps.bytes()});
  }

  const Profile& profile_;
  const Recording& recording_;
  jfr_export::Pools& pools_;
  Instant origin_;  // Of the ticks in all chunks.
  Encoder events_;
  std::size_t perf_events_ = 0;
  std::map<ThreadId, std::uint64_t> threads_;
  std::set<CodeId> code_;
};

}  // namespace

void writeImportedAsJfr(const Selection& selection, Output& out) {
  const Profile& profile = selection.profile();
  const Filter& filter = selection.filter();
  const SampleMatcher matches(profile, filter);
  using SamplesByTrack = std::map<const Track*, std::vector<const Sample*>>;
  IdVector<RecordingId, SamplesByTrack> kept(profile.recordings.size());
  for (const Track& track : profile.tracks) {
    if (!filter.event.empty() && filter.event != track.event) continue;
    for (const Sample& sample : track.samples) {
      if (matches(sample))
        kept[profile.threads[sample.thread].recording][&track].push_back(&sample);
    }
  }
  jfr_export::Pools pools(profile);
  const Instant origin = profile.start();
  auto own = kept.begin();
  for (const Recording& recording : profile.recordings) {
    ChunkOfRecording chunk(profile, recording, pools, origin);
    for (const auto& [track, samples] : *own++) {
      const std::optional<std::size_t> event = chunk.addEvent(*track);
      for (const Sample* sample : samples) chunk.addSample(*sample, event);
    }
    chunk.write(selection.within(recording.start, recording.end), out);
  }
}

}  // namespace jloupe::tool
