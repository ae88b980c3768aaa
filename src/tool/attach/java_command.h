#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tool/attach/process/process_files.h"

namespace jloupe::tool::attach {

// What `java` was told: on its command line, in its environment, and in the files that those name.
// It stands in for the counters of a JVM that publishes none.
class JavaCommand {
 public:
  JavaCommand(const Process& process, const ProcessFiles& files);

  // The class or the jar. Empty if there is none, or it cannot be told from an argument.
  [[nodiscard]] const std::string& application() const { return application_; }

  // Whether the last mention of this boolean -XX flag turns it on, or off.
  [[nodiscard]] bool turnsOn(std::string_view flag) const { return settingOf(flag) == true; }
  [[nodiscard]] bool turnsOff(std::string_view flag) const { return settingOf(flag) == false; }

 private:
  [[nodiscard]] std::optional<bool> settingOf(std::string_view flag) const;
  void addLauncherWords(const std::vector<std::string>& words, const ProcessFiles& files);
  void addOption(const std::string& option, const ProcessFiles& files);

  std::vector<std::string> options_;  // The weakest first.
  std::string application_;
};

}  // namespace jloupe::tool::attach
