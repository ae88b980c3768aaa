#include "tool/export/jfr/imported.h"

#include <set>

#include "common/jfr/metadata.h"
#include "tool/export/jfr/pools.h"

namespace jloupe::tool {
namespace {

using jfr::Binary;
using jfr::Encoded;
using jfr::Encoder;
using jfr::Ticks;
using jfr::TypeId;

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
    if (is_time && track.event == kCpuEvent) {
      put(TypeId::Recording, JLOUPE_VERSION, track.event, sampling.clock, sampling.interval, 0, 0);
      return std::nullopt;
    }
    put(TypeId::PerfEvent, perf_events_, track.event, sampling.clock, is_time,
        is_time ? static_cast<std::uint64_t>(sampling.interval.count()) : sampling.period,
        sampling.precision);
    return perf_events_++;
  }

  void addSample(const Sample& sample, std::optional<std::size_t> event) {
    const auto [known, is_new] = threads_.try_emplace(sample.thread);
    if (is_new) {
      known->second = pools_.thread(sample.thread);
      put(TypeId::ThreadRole, known->second, roleName(profile_.threads[sample.thread].role));
    }
    const std::uint64_t thread = known->second;
    const std::uint64_t stack = pools_.stack(sample.stack);
    const std::uint32_t code = static_cast<std::uint32_t>(sample.code) + 1;
    if (sample.code != kNoCode && code_.insert(sample.code).second)
      addCode(code, profile_.code[sample.code]);
    const Ticks time = sample.time - origin_;
    if (event) {
      events_.putEvent(TypeId::PerfSample, time, thread, stack, *event, sample.weight,
                       sample.address, code);
    } else {
      events_.putEvent(TypeId::ExecutionSample, time, thread, stack, jfr::kCpuSampleState);
      events_.putEvent(TypeId::Sample, time, thread, sample.weight, sample.address, code);
    }
  }

  void write(std::pair<Instant, Instant> span, Output& out) {
    put(TypeId::Imported, recorderName(recording_.recorder), timingName(recording_.timing));
    if (const std::optional<Jvm>& jvm = recording_.jvm) {
      put(TypeId::JvmInformation, jvm->name, jvm->version, jvm->arguments, "", jvm->application,
          jvm->start_millis, jvm->pid);
    }
    if (!recording_.java_home.empty())
      put(TypeId::InitialSystemProperty, "java.home", recording_.java_home);
    for (const auto& [code, message] : profile_.warnings) put(TypeId::Warning, code, message);
    put(TypeId::RecordingEnd);

    const std::string metadata = jfr::metadataEvent({});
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
  template <typename... Fields>
  void put(TypeId type, const Fields&... fields) {
    events_.putEvent(type, recording_.start - origin_, fields...);
  }

  void addCode(std::uint32_t id, const Code& code) {
    constexpr std::array<std::string_view, 3> kKinds = {"compiled", "stub", "interpreter"};
    const Stacks& stacks = profile_.stacks;
    Encoder methods;
    methods.put(code.scopes.size() + code.targets.size());
    auto addMethod = [&, count = 0U](std::string_view name, FrameKind kind) mutable {
      methods.put(pools_.method(name, kind), 0, 0, jfr::FrameType::Compiled);
      return count++;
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
    put(TypeId::Code, id, kKinds.at(static_cast<std::size_t>(code.kind)),
        pools_.method(stacks[code.name], kind,
                      code.descriptor.empty() ? jfr::kUnknownDescriptor : code.descriptor),
        code.address, code.size, made.id, made.compiler, made.tier, made.is_osr, made.is_detailed,
        made.verified_entry, made.stubs_offset, Binary{code.bytes}, Encoded{methods.bytes()},
        Binary{scopes.bytes()}, Binary{records.bytes()}, Binary{targets.bytes()});

    const LoggedParts& parts = code.logged.value();
    Encoder gaps;
    for (std::uint32_t before = 0; const auto& [begin, end] : parts.gaps) {
      gaps.put(begin - std::exchange(before, end), end - begin);
    }
    put(TypeId::LoggedCode, id, parts.architecture == Architecture::AArch64 ? "aarch64" : "x86_64",
        Binary{packTexts(parts.printed).bytes()}, Binary{packTexts(parts.callees).bytes()},
        Binary{gaps.bytes()});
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
