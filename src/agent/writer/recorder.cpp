#include "agent/writer/recorder.h"

#include <thread>

#include "agent/writer/context_events.h"

namespace jloupe {
namespace {

using jfr::TypeId;

constexpr std::size_t kTableBudget = std::size_t{16} << 20;
constexpr std::size_t kUnwrittenBudget = std::size_t{1} << 20;

}  // namespace

Recorder::Recorder(const AgentOptions& options, Descriptor given, Store& store,
                   const LibraryTable& libraries, Warnings& warnings, Subject& subject)
    : options_(options),
      store_(store),
      libraries_(libraries),
      warnings_(warnings),
      subject_(subject),
      destination_(options, std::move(given), warnings) {
  openFile();
}

void Recorder::begin(Nanos process_time) {
  usage_.begin(process_time);
  if (CallCounting* calls = subject_.calls())
    calls_.emplace(*calls, options_.threads, constants_, events_);
  beginChunk();
}

bool Recorder::drain() {
  bool complete = false;
  subject_.withEndedThreads([&] { return complete = drain(store_.current()); });
  return complete;
}

void Recorder::flush() {
  subject_.takeBatches(sink());
  putProgressEvents();
  survivors_.putChanges(now(), subject_.liveSurvey());
  write();
}

void Recorder::nextChunk() {
  drainAndSwitchGeneration();
  putProgressEvents();
  write();
  file_->beginChunk(now());
  beginChunk();
}

void Recorder::nextFile() {
  end();
  close();
  openFile();
  beginChunk();
}

void Recorder::end() {
  drainAndSwitchGeneration();
  putProgressEvents();
  samples_->finishWaiting();
  survivors_.putFinal(now(), subject_.liveSurvey());
  events_.putEvent(TypeId::RecordingEnd, now());
  write();
  store_.releasePrevious();
}

void Recorder::close() {
  if (!file_) return;
  file_.reset();
  destination_.finishFile();
}

void Recorder::awaitConversions() {
  while (destination_.isConverting()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    destination_.tidy(0);
  }
}

bool Recorder::needsFlush() const {
  return unwrittenSize() + samples_->waitingMemory() > kUnwrittenBudget ||
         survivors_.isUrgent(subject_.liveSurvey().get());
}

bool Recorder::needsNextChunk() const {
  return store_.current().records.isHalfFull() || subject_.hasNewFacts() ||
         constants_.memory() + samples_->tableMemory() > kTableBudget;
}

std::string Recorder::path() const {
  const std::scoped_lock lock(path_mutex_);
  return path_;
}

void Recorder::openFile() {
  Descriptor descriptor = destination_.openNext();
  const std::string& path = destination_.path();
  file_.emplace(std::move(descriptor), path.empty() ? "the given file" : path, now());
  destination_.announce();
  const std::scoped_lock lock(path_mutex_);
  path_ = path;
}

// The file has the chunk's header by now.
void Recorder::beginChunk() {
  const JvmFacts facts = subject_.facts();
  samples_.emplace(
      CodeEncoder::Setting{store_.current().records, libraries_, subject_.code(), code_ids_,
                           warnings_, options_.code_budget, facts.first_detailed_compile_id},
      kernel_symbols_, subject_, constants_, events_, origin_,
      options_.wall_interval.value_or(Nanos(1)));
  store_.releasePrevious();
  constants_.beginChunk(kTableBudget / 2);
  if (calls_) calls_->beginChunk();
  warnings_in_chunk_ = 0;
  putContextEvents(events_, now(), facts, options_);
  survivors_.beginChunk(now(), subject_.liveSurvey());
  write();
}

bool Recorder::drain(Generation& generation) {
  return generation.samples.drain(sink());
}

SampleSink Recorder::sink() {
  return [this](const Sample& sample, std::span<const Frame> frames) {
    samples_->add(sample, frames);
    ++samples_taken_;
  };
}

void Recorder::drainAndSwitchGeneration() {
  subject_.withEndedThreads([&] {
    Generation* ended = nullptr;
    subject_.switchGeneration([&] { ended = &store_.beginGeneration(); }, sink());
    return drain(*ended);
  });
}

void Recorder::putLosses(jfr::Ticks time) {
  for (const auto& [event, name] : kLossAccounts) putLossesOf(event, name, time);
  for (std::size_t index = 0; index < options_.perf_events.size(); ++index) {
    putLossesOf(static_cast<EventId>(index), options_.perf_events[index].name, time);
  }
}

void Recorder::putLossesOf(EventId event, std::string_view name, jfr::Ticks time) {
  for (const LossCause cause : kLossCauses) {
    const Loss loss = store_.takeLoss(cause, event);
    if (loss.samples == 0) continue;
    const bool is_made_up_for = cause == LossCause::RateLimit;
    if (event == EventId::Cpu && !is_made_up_for) {
      events_.putEvent(TypeId::LostSamples, time, nameOf(cause), loss.samples, loss.weight);
    } else {
      events_.putEvent(TypeId::DroppedSamples, time, name, nameOf(cause), loss.samples,
                       is_made_up_for);
    }
  }
}

void Recorder::putProgressEvents() {
  const jfr::Ticks time = now();
  usage_.put(subject_.takeUsage());
  if (calls_) calls_->put(time);
  putLosses(time);
  const std::vector<Warning> warnings = warnings_.all();
  for (const auto& [code, message] : std::span(warnings).subspan(warnings_in_chunk_)) {
    events_.putEvent(TypeId::Warning, time, code, message);
  }
  warnings_in_chunk_ = warnings.size();
}

void Recorder::write() {
  samples_->finishWaiting();
  jfr::Checkpoint checkpoint;
  constants_.writeTo(checkpoint);
  file_->append(events_, checkpoint, now());
  samples_written_ = samples_taken_;
  destination_.tidy(file_->size());
}

}  // namespace jloupe
