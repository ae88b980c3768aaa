#include "agent/os/task_status.h"

#include <charconv>
#include <string_view>

#include "agent/os/threads.h"

namespace jloupe::agent {
namespace {

template <typename Number>
Number numberAt(std::string_view text, int base = 10) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

// Takes " 0x7f3a10" off the end.
Address takeLastAddress(std::string_view& line) {
  const std::size_t start = line.rfind(" 0x");
  if (start == std::string_view::npos) return 0;
  const auto address = numberAt<Address>(line.substr(start + 3), 16);
  line = line.substr(0, start);
  return address;
}

}  // namespace

// The line is "running", or the call's number, its arguments, sp and pc.
TaskStatus statusOf(pid_t thread) {
  const std::string text = readTaskFile(thread, "syscall");
  if (text.starts_with("running")) return {};
  if (text.empty()) {
    const std::string stat = readTaskFile(thread, "stat");
    const std::size_t name_end = stat.rfind(") ");
    return {.wants_cpu = name_end == std::string::npos || stat[name_end + 2] == 'R'};
  }
  std::string_view line = text;
  const Address pc = takeLastAddress(line);
  const Address sp = takeLastAddress(line);
  return {false, numberAt<long>(line), sp, pc};
}

Nanos runQueueTimeOf(pid_t thread) {
  const std::string text = readTaskFile(thread, "schedstat");
  return Nanos(numberAt<std::int64_t>(std::string_view(text).substr(text.find(' ') + 1)));
}

}  // namespace jloupe::agent
