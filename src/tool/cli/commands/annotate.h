#pragma once

#include <string>
#include <vector>

#include "tool/export/annotate/annotate_output.h"

namespace jloupe::tool {

struct AnnotateCommand {
  std::vector<std::string> files;
  std::vector<std::string> code;
  std::vector<std::string> sources;
  Filter filter;
  AnnotationOptions options;
  AnnotateLayout layout;
  bool json = false;
};

int run(const AnnotateCommand& command);

}  // namespace jloupe::tool
