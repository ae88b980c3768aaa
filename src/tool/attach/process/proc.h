#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The forms that /proc has for both processes and threads.

namespace jloupe::tool::attach {

std::optional<pid_t> parseId(std::string_view text);

// The entries of /proc, or of a process's `task`, in rising order.
std::vector<pid_t> idsIn(const std::string& folder);

// A `stat` entry. Its times are in steps of 10 ms.
struct TaskStat {
  std::string name;
  std::chrono::nanoseconds cpu{};
  std::chrono::nanoseconds start{};  // Since the boot.
};

std::optional<TaskStat> parseTaskStat(std::string_view text);

}  // namespace jloupe::tool::attach
