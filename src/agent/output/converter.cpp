#include "agent/output/converter.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "agent/output/file_error.h"

namespace jloupe::agent {
namespace {

constexpr std::size_t kMostChildren = 4;

}  // namespace

bool Converter::start(Conversion conversion) {
  if (children_.size() == kMostChildren) {
    warn(conversion, "earlier files are not done yet");
    return false;
  }
  std::vector<std::string> command{tool_, "convert", conversion.recording, "-o", conversion.output};
  command.insert(command.end(), conversion.arguments.begin(), conversion.arguments.end());
  pid_t pid = 0;
  if (const int error = spawnTool(pid, command); error != 0) {
    warn(conversion, "cannot run " + tool_ + ": " + describeError(error));
    return false;
  }
  children_.push_back({pid, monotonicNow() + time_limit_, std::move(conversion)});
  return true;
}

std::vector<std::string> Converter::collect() {
  std::vector<std::string> files;
  std::erase_if(children_, [&](const Child& child) {
    int status = 0;  // It stays so if the application has reaped the child.
    const bool is_late = monotonicNow() > child.deadline;
    if (waitpid(child.pid, &status, WNOHANG) == 0) {
      if (is_late) kill(child.pid, SIGKILL);
      return false;
    }
    if (status == 0 && access(child.conversion.output.c_str(), F_OK) == 0) {
      files.push_back(child.conversion.output);
    } else {
      warn(child.conversion, tool_ + (is_late ? " took too long" : " failed"));
    }
    if (!child.conversion.was_moved) files.push_back(child.conversion.recording);
    return true;
  });
  return files;
}

void Converter::warn(const Conversion& conversion, const std::string& reason) {
  warnings_.addIncident("not-converted", conversion.output + " was not written: " + reason +
                                             ". The recording is in " + conversion.recording +
                                             ". Run `jloupe convert` on it.");
}

}  // namespace jloupe::agent
