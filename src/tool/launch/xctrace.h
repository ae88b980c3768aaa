#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace jloupe::tool {

// One run of Instruments' xctrace, in a temporary folder. All of it throws Failure.
class XctraceRun {
 public:
  XctraceRun();
  ~XctraceRun();
  XctraceRun(const XctraceRun&) = delete;
  XctraceRun& operator=(const XctraceRun&) = delete;

  // Runs a java command, which logs its code. Returns xctrace's status.
  int record(const std::string& template_name, std::vector<std::string> java,
             bool stdout_to_stderr);

  // An export returns the path of its file.
  std::string exportContents();
  std::string exportTable(const std::string& xpath);
  [[nodiscard]] std::string codeLog() const { return folder_ / "hotspot.log"; }

  // Leaves the folder behind, and returns it.
  const std::filesystem::path& keep();

 private:
  std::string exportTo(const char* name, const std::vector<std::string>& options);
  [[nodiscard]] std::string trace() const { return folder_ / "run.trace"; }

  std::string xctrace_;
  std::filesystem::path folder_;
  bool is_kept_ = false;
};

}  // namespace jloupe::tool
