#pragma once

#include <string>
#include <vector>

#include "tool/export/jip/jip.h"
#include "tool/launch/agent.h"

namespace jloupe::tool {

struct JipReport {
  std::string format;
  std::string path;
};

// What a profile.properties asks of the output.
struct JipOutput {
  JipLayout layout;
  std::vector<JipReport> reports;
};

// Adds its selection to `flags`, and says what replaces each key that does not apply. Throws
// Failure.
JipOutput readJipProperties(const std::string& path, GivenFlags& flags);

}  // namespace jloupe::tool
