#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "agent/native/library_table.h"
#include "agent/os/clocks.h"
#include "agent/store/store.h"
#include "agent/store/warnings.h"
#include "agent/writer/recorded_jvm.h"
#include "common/options/agent_options.h"
#include "common/os/descriptor.h"

namespace jloupe::agent {

struct WriterStatus {
  std::string path;  // Absolute. Empty for a file that was given already open.
  std::uint64_t samples = 0;
  Nanos elapsed{};
  std::string given_path{};  // Where a given file is now, if the JVM can see that.
  std::string problem{};     // Why samples do not reach a file at the moment, or empty.
};

// The thread that drains the store into a recording.
class Writer {
 public:
  // Opens the file, or takes `given`, an open regular file, in place of `options.file`. Throws
  // std::runtime_error with a message for the user. All but `options` must outlive the writer.
  Writer(const AgentOptions& options, Descriptor given, Store& store, const LibraryTable& libraries,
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
  [[nodiscard]] bool finished() const;

  [[nodiscard]] WriterStatus status() const;

 private:
  class Thread;
  std::unique_ptr<Thread> thread_;
};

}  // namespace jloupe::agent
