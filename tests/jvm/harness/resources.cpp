#include "jvm/harness/resources.h"

#include <unistd.h>

#include <iterator>
#include <sstream>

#include "jvm/harness/running_jvm.h"

namespace jloupe {

std::ostream& operator<<(std::ostream& out, const Resources& used) {
  return out << used.descriptors << " descriptors, " << used.threads << " threads, " << used.timers
             << " timers";
}

// The least of several looks, since a JVM opens files of its own for a moment now and then.
Resources resourcesOf(const std::string& pid) {
  const std::filesystem::path folder = "/proc/" + pid;
  Resources least{SIZE_MAX, SIZE_MAX, linesStartingWith(readFile(folder / "timers"), "ID:").size()};
  for (int look = 0; look < 10; ++look) {
    usleep(10'000);
    least.descriptors = std::min(least.descriptors, namesIn(folder / "fd").size());
    least.threads = std::min(least.threads, namesIn(folder / "task").size());
  }
  return least;
}

long kilobytesOf(const std::string& pid, const std::string& field) {
  const Words lines = linesStartingWith(readFile("/proc/" + pid + "/status"), field);
  return std::stol(lines.at(0).substr(field.size()));
}

double coarseCpuOf(const std::filesystem::path& task) {
  const std::string stat = readFile(task / "stat");
  std::istringstream text(stat.substr(stat.rfind(')') + 1));
  const Words fields(std::istream_iterator<std::string>(text), {});
  return 10 * kMillisecond * (std::stod(fields.at(11)) + std::stod(fields.at(12)));
}

Words openFilesOf(const std::string& pid) {
  Words files;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/" + pid + "/fd")) {
    std::error_code closed_meanwhile;
    files.push_back(std::filesystem::read_symlink(entry, closed_meanwhile));
  }
  return files;
}

Launch steadyService() {
  return {.program = {"Service"},
          .flags = {"-XX:+UseSerialGC", "-Xms16m", "-Xmx16m", "-XX:+AlwaysPreTouch",
                    "-XX:TieredStopAtLevel=1", "-XX:CICompilerCount=1"}};
}

}  // namespace jloupe
