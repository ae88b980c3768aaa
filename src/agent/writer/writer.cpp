#include "agent/writer/writer.h"

#include <algorithm>

#include "agent/os/threads.h"
#include "agent/output/file_error.h"

namespace jloupe::agent {
namespace {

using namespace std::chrono_literals;

constexpr Nanos kTickPeriod = 100ms;
constexpr Nanos kFlushPeriod = 1s;
constexpr Nanos kPatienceWithSignals = 500ms;
constexpr Nanos kPatience = 5s;
constexpr Nanos kPatienceWhileBusy = 45s;  // The tool waits a minute for an answer.
constexpr Nanos kNever = Nanos::max();

// When the file of a loop ends that was due to start at `start`. It is after `now`.
Nanos endOfFile(const AgentOptions& options, Nanos start, Nanos now) {
  if (!options.loop) return kNever;
  if (!options.loop_time) return now + *options.loop - (now - start) % *options.loop;
  // The two clocks drift, so a file may have ended a moment before its time of day.
  const Nanos margin = now == start ? 0s : 1s;
  return monotonicNow() + margin +
         options.loop_time->waitFrom(std::chrono::system_clock::now() + margin);
}

}  // namespace

Writer::Writer(AgentOptions options, Descriptor given, Store& store, const LibraryTable& libraries,
               Warnings& warnings, RecordedJvm& jvm)
    : options_(std::move(options)),
      doorbell_(store.doorbell()),
      warnings_(warnings),
      jvm_(jvm),
      recorder_(options_, std::move(given), store, libraries, warnings, jvm) {}

Writer::~Writer() {
  while (!stop()) {
  }
}

void Writer::start() {
  const std::scoped_lock lock(thread_mutex_);
  if (state_ != State::Open) return;
  process_time_at_start_ = readClock(CLOCK_PROCESS_CPUTIME_ID);
  start_time_ = monotonicNow();
  state_ = State::Recording;
  if (!thread_.start("jloupe writer", [this] { run(); })) {
    const int error = errno;
    state_ = State::Open;
    throw std::runtime_error("cannot start the writer thread: " + describeError(error) +
                             ". Raise the limit on threads.");
  }
}

bool Writer::flushNow() {
  if (state_ == State::Open) return false;
  const std::uint64_t request = ++flushes_asked_;
  doorbell_.ring();
  await(kPatience, [&] { return flushes_done_ >= request || state_ > State::Recording; });
  return flushes_done_ >= request || ended_in_order_;
}

bool Writer::stop() {
  stop_asked_ = true;
  if (const std::scoped_lock lock(thread_mutex_); state_ == State::Open) {
    recorder_.abandon();
    state_ = State::Finished;
  }
  doorbell_.ring();
  if (!awaitClosing() || !await(Converter::kTimeLimit + kPatience, [&] { return finished(); })) {
    return false;
  }
  const std::scoped_lock lock(thread_mutex_);
  thread_.join();
  return true;
}

WriterStatus Writer::status() const {
  WriterStatus status = recorder_.status();
  status.elapsed = state_ == State::Recording ? monotonicNow() - start_time_ : duration_.load();
  return status;
}

void Writer::run() noexcept {
  id_ = currentThreadId();
  const bool recorded = attempt([&] {
    jvm_.writerStarted();
    recorder_.begin(process_time_at_start_);
    record();
  });
  const bool stopped = attempt([&] { jvm_.stopSampling(); });
  duration_ = monotonicNow() - start_time_;
  ended_in_order_ = recorded && stopped && attempt([&] { recorder_.end(); });
  attempt([&] { recorder_.close(); });
  attempt([&] { jvm_.recordingClosed(); });
  enter(State::Converting);
  attempt([&] { recorder_.awaitConversions(); });
  enter(State::Finished);
}

void Writer::record() {
  Deadlines due{.tick = start_time_ + kTickPeriod,
                .flush = start_time_ + kFlushPeriod,
                .chunk = start_time_ + options_.chunk_time,
                .file = endOfFile(options_, start_time_, start_time_),
                .end = options_.timeout ? start_time_ + *options_.timeout : kNever};
  while (true) {
    const Nanos now = monotonicNow();
    if (stop_asked_ || now >= due.end) return;
    if (now >= due.tick) {
      jvm_.tick();
      due.tick = now + kTickPeriod;
    }
    const Nanos next_watch = jvm_.watchHeap().value_or(kNever);
    const std::uint64_t asked = flushes_asked_;
    const bool drained = recorder_.drain();
    const bool answers = drained && asked > flushes_done_;
    writeWhatIsDue(due, now, answers);
    if (answers) {
      flushes_done_ = asked;
      progress_.ring();
    }
    Nanos wake = std::min({due.tick, due.flush, due.chunk, due.file, due.end, next_watch});
    if (asked > flushes_done_) wake = now + 1ms;  // A handler is in the middle of a sample.
    doorbell_.wait(std::max(wake - monotonicNow(), 0ns));
  }
}

void Writer::writeWhatIsDue(Deadlines& due, Nanos now, bool asked) {
  // Sizes end a chunk or a file only at a flush, so that a tiny limit cannot make a flood of
  // them.
  const bool flushes = asked || now >= due.flush || recorder_.needsFlush();
  // The open file cannot be deleted, so it must not take all of the total.
  const bool file_is_full = options_.max_total && recorder_.fileSize() >= *options_.max_total / 2;
  if (now >= due.file || (flushes && file_is_full)) {
    recorder_.nextFile();
    if (due.file <= now) due.file = endOfFile(options_, due.file, now);
    due.chunk = now + options_.chunk_time;
  } else if (now >= due.chunk || recorder_.needsNextChunk() ||
             (flushes && recorder_.chunkSize() >= options_.chunk_size)) {
    recorder_.nextChunk();
    due.chunk = now + options_.chunk_time;
  } else if (flushes) {
    recorder_.flush();
  } else {
    return;
  }
  due.flush = now + kFlushPeriod;
}

// Whether `step` ran to its end.
bool Writer::attempt(const std::function<void()>& step) noexcept {
  try {
    step();
    return true;
  } catch (const std::bad_alloc&) {
    warnOfEnd("the process is out of memory.");
  } catch (const std::exception& error) {
    warnOfEnd(error.what());
  }
  return false;
}

void Writer::warnOfEnd(const char* reason) noexcept {
  try {
    warnings_.add("writer-failed",
                  std::string("the recording ends early, and keeps what it has: ") + reason);
  } catch (const std::bad_alloc&) {
    // Not even a message fits. The recording's missing end tells the reader.
  }
}

void Writer::enter(State state) {
  state_ = state;
  progress_.ring();
}

// Costly samples can starve the writer, or a thread that it waits for. So they must not go on until
// it gets round to ending them.
bool Writer::awaitClosing() {
  const Nanos last_signal = monotonicNow() + kPatienceWithSignals;
  return await(kPatience, [&] {
    if (state_ > State::Recording) return true;
    if (monotonicNow() >= last_signal) jvm_.tryToStopSignals();
    return false;
  });
}

// On an overloaded machine the writer is slow, but it uses CPU. One that a disk holds uses none.
bool Writer::await(Nanos patience, const std::function<bool()>& condition) {
  const Nanos last_deadline = monotonicNow() + std::max(patience, kPatienceWhileBusy);
  Nanos deadline = monotonicNow() + patience;
  for (Nanos used{}; !condition();) {
    const Nanos before = std::exchange(used, id_ == 0 ? used : cpuTimeOf(id_));
    if (used != before && state_ == State::Recording) {
      deadline = std::min(monotonicNow() + patience, last_deadline);
    }
    if (monotonicNow() >= deadline) return condition();
    progress_.wait(20ms);  // The bell wakes only one of several callers.
  }
  return true;
}

}  // namespace jloupe::agent
