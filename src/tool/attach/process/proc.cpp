#include "tool/attach/process/proc.h"

#include <dirent.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>

namespace jloupe::tool::attach {

std::optional<pid_t> parseId(std::string_view text) {
  pid_t id = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(id)
                                                                  : std::nullopt;
}

std::vector<pid_t> idsIn(const std::string& folder) {
  std::vector<pid_t> ids;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(folder.c_str()), closedir);
  while (const dirent* entry = entries ? readdir(entries.get()) : nullptr) {
    if (const auto id = parseId(entry->d_name)) ids.push_back(*id);
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

std::optional<TaskStat> parseTaskStat(std::string_view text) {
  // Counted from after the name, which may hold anything.
  constexpr std::size_t kUserTime = 11;
  constexpr std::size_t kSystemTime = 12;
  constexpr std::size_t kStart = 19;
  const std::size_t name = text.find('(');
  const std::size_t name_end = text.rfind(')');
  if (name_end == std::string_view::npos || name >= name_end) return std::nullopt;

  std::array<std::int64_t, kStart + 1> fields{};
  std::size_t at = name_end;
  for (std::int64_t& field : fields) {
    at = text.find(' ', at);
    if (at == std::string_view::npos) return std::nullopt;
    ++at;
    std::from_chars(text.data() + at, text.data() + text.size(), field);
  }
  const std::chrono::nanoseconds tick(std::nano::den / sysconf(_SC_CLK_TCK));
  return TaskStat{std::string(text.substr(name + 1, name_end - name - 1)),
                  tick * (fields[kUserTime] + fields[kSystemTime]), tick * fields[kStart]};
}

}  // namespace jloupe::tool::attach
