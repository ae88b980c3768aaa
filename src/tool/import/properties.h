#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace jloupe::tool {

struct Property {
  std::string key;
  std::string value;
  std::size_t line;
};

// A file in the format of java.util.Properties, in its order. Throws Failure.
std::vector<Property> readProperties(const std::string& path);

}  // namespace jloupe::tool
