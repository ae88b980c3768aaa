#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>

#include "agent/os/own_thread.h"
#include "agent/writer/recorder.h"

namespace jloupe::agent {

// The thread that drains the store into a recording.
class Writer {
 public:
  // Opens the file, or takes `given`, an open regular file, in place of `options.file`. Throws
  // std::runtime_error with a message for the user. All but `options` must outlive the writer.
  Writer(AgentOptions options, Descriptor given, Store& store, const LibraryTable& libraries,
         Warnings& warnings, RecordedJvm& jvm);
  ~Writer();  // Ends the recording, however long that takes.
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;

  // Starts the thread, and the count of the process's CPU time. Throws std::runtime_error.
  void start();

  // Returns true when all samples so far are in the file, or have been lost to a problem that the
  // status names. Gives up after 5 s.
  bool flushNow();

  // Ends the recording in order, and joins the thread. False if the thread is stuck for 5 s: the
  // writer and all that it uses must then stay alive. A conversion may take up to a minute more.
  bool stop();

  // After stop(), the timeout or a lack of memory. The writer then holds no descriptor.
  [[nodiscard]] bool finished() const { return state_ == State::Finished; }

  [[nodiscard]] WriterStatus status() const;

 private:
  enum class State : std::uint8_t { Open, Recording, Converting, Finished };

  // When the recorder's steps are next due, on the monotonic clock.
  struct Deadlines {
    Nanos tick;
    Nanos flush;
    Nanos chunk;
    Nanos file;
    Nanos end;
  };

  void run() noexcept;
  void record();
  void writeWhatIsDue(Deadlines& due, Nanos now, bool asked);
  bool attempt(const std::function<void()>& step) noexcept;
  void warnOfEnd(const char* reason) noexcept;
  void enter(State state);
  bool awaitClosing();
  bool await(Nanos patience, const std::function<bool()>& condition);

  const AgentOptions options_;
  Doorbell& doorbell_;
  Warnings& warnings_;
  RecordedJvm& jvm_;
  Recorder recorder_;

  std::mutex thread_mutex_;
  OwnThread thread_;
  Nanos start_time_{};
  Nanos process_time_at_start_{};

  std::atomic<pid_t> id_{0};
  std::atomic<State> state_{State::Open};
  std::atomic<Nanos> duration_{};
  std::atomic<bool> stop_asked_{false};
  std::atomic<bool> ended_in_order_{false};
  std::atomic<std::uint64_t> flushes_asked_{0};
  std::atomic<std::uint64_t> flushes_done_{0};
  Doorbell progress_;
};

}  // namespace jloupe::agent
