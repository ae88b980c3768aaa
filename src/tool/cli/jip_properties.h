#pragma once

#include <string>
#include <vector>

#include "common/options/agent_options.h"
#include "tool/export/jip/jip.h"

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

// Adds its selection to `calls`, and says what replaces each key that does not apply. Throws
// Failure.
JipOutput readJipProperties(const std::string& path, CallOptions& calls);

}  // namespace jloupe::tool
