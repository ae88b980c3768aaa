#include "tool/launch/xctrace.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "tool/launch/recording_files.h"
#include "tool/launch/spawn.h"
#include "tool/profile/errors.h"

namespace jloupe::tool {

XctraceRun::XctraceRun() {
  const auto program = findProgram("xctrace");
  if (!program) {
    throw Failure("there is no xctrace on the PATH.",
                  "It comes with Xcode on macOS. On Linux, leave out --xctrace.");
  }
  xctrace_ = *program;
  std::string name = temporaryFolder() / "jloupe-xctrace-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Failure(fmt::format("cannot make {}: {}.", name, describeErrno(errno)),
                  "Set TMPDIR to a writable folder.");
  }
  folder_ = name;
}

XctraceRun::~XctraceRun() {
  std::error_code ignored;
  if (!is_kept_) std::filesystem::remove_all(folder_, ignored);
}

int XctraceRun::record(const std::string& template_name, std::vector<std::string> java,
                       bool stdout_to_stderr) {
  if (std::filesystem::path(java.front()).filename() != "java") {
    throw UsageError(fmt::format("xctrace samples one process, and {} is not java.", java.front()),
                     "Give the JVM's own command after --. In JMH, use one profiler at a time.");
  }
  const auto program = findProgram(java.front());
  if (!program)
    throw Failure(fmt::format("cannot find {}.", java.front()), "Check the name and PATH.");
  // LogCompilation gives each method its time, and a name even where the JDK needs hsdis to print.
  std::vector<std::string> command = {xctrace_,
                                      "record",
                                      "--template",
                                      template_name,
                                      "--output",
                                      trace(),
                                      "--target-stdout",
                                      "-",
                                      "--launch",
                                      "--",
                                      *program,
                                      "-XX:+UnlockDiagnosticVMOptions",
                                      "-XX:+DebugNonSafepoints",
                                      "-XX:+PrintAssembly",
                                      "-XX:+PrintInterpreter",
                                      "-XX:+PrintStubCode",
                                      "-XX:+PrintNativeNMethods",
                                      "-XX:+LogCompilation",
                                      "-XX:-DisplayVMOutput",
                                      "-XX:LogFile=" + codeLog()};
  command.insert(command.end(), java.begin() + 1, java.end());
  const int status = runToEnd(std::move(command), stdout_to_stderr ? kToStandardError : "");
  if (std::error_code ignored; !std::filesystem::exists(trace(), ignored)) {
    throw Failure(fmt::format("xctrace ended with status {}, and left no trace.", status),
                  "See its message above. `xctrace list templates` names the templates.");
  }
  return status;
}

std::string XctraceRun::exportContents() {
  return exportTo("toc.xml", {"--toc"});
}

std::string XctraceRun::exportTable(const std::string& xpath) {
  return exportTo("table.xml", {"--xpath", xpath});
}

std::string XctraceRun::exportTo(const char* name, const std::vector<std::string>& options) {
  std::vector<std::string> command = {xctrace_, "export", "--input", trace()};
  command.insert(command.end(), options.begin(), options.end());
  std::string file = folder_ / name;
  if (const int status = runToEnd(std::move(command), file); status != 0) {
    throw Failure(fmt::format("xctrace export ended with status {}.", status),
                  "See its message above.");
  }
  return file;
}

const std::filesystem::path& XctraceRun::keep() {
  is_kept_ = true;
  return folder_;
}

}  // namespace jloupe::tool
