#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/attach/process/handle.h"
#include "tool/attach/process/owner.h"
#include "tool/profile/errors.h"

namespace jloupe::tool::attach {

// One process, held by its folder in /proc. If it ends and its id is reused, nothing here reaches
// the newcomer.
class Process {
 public:
  // `purpose` is a literal, for refusals. Throws Failure.
  explicit Process(pid_t id, const char* purpose = "attach to");

  [[nodiscard]] pid_t id() const { return id_; }
  // In its own pid namespace. HotSpot names its files after this one.
  [[nodiscard]] pid_t innerId() const { return inner_id_; }

  // These are read anew each time: a process that is starting may exec, or drop its privileges.
  [[nodiscard]] Owner owner() const;
  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::chrono::milliseconds age() const;
  [[nodiscard]] std::chrono::nanoseconds cpuTime() const;  // With that of ended threads.
  [[nodiscard]] bool hasEnded() const;
  [[nodiscard]] bool isStopped() const;
  [[nodiscard]] bool catches(int signal) const;
  [[nodiscard]] std::vector<pid_t> threadIds() const;
  [[nodiscard]] std::vector<std::string> threadNames() const;
  [[nodiscard]] bool hasThread(std::string_view name) const;

  // Entries of its folder. Many are closed to us if it has capabilities that we lack.
  [[nodiscard]] Handle open(const char* entry, int flags) const;
  [[nodiscard]] std::optional<std::string> read(const char* entry) const;
  [[nodiscard]] std::vector<std::string> readList(const char* entry) const;  // Split at NULs.
  [[nodiscard]] std::string readLink(const char* entry) const;

  void signal(int number) const;  // Throws Failure.

  // "cannot attach to 4711: PROBLEM."
  [[nodiscard]] Failure refusal(std::string_view problem, std::string advice) const;
  // Throw the refusal that fits, if one does.
  void requireRunning() const;
  void requireOurs() const;

 private:
  [[nodiscard]] std::string status(std::string_view field) const;

  pid_t id_;
  pid_t inner_id_;
  const char* purpose_;
  Handle folder_;
};

}  // namespace jloupe::tool::attach
