#pragma once

#include <stdexcept>
#include <string>

namespace jloupe {

// Its message is for the user, and says what to write instead.
class OptionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline OptionError badOption(const std::string& typed, const char* advice) {
  return OptionError{"bad option \"" + typed + "\": " + advice};
}

}  // namespace jloupe
