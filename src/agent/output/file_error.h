#pragma once

#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

namespace jloupe::agent {

// Its message is for the user.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  // `problem` lacks its full stop.
  FileError(const std::string& problem, const std::string& advice)
      : std::runtime_error(problem + ". " + advice), problem_length_(problem.size()) {}

  [[nodiscard]] std::string problem() const {
    return std::string(what()).substr(0, problem_length_);
  }

 private:
  std::size_t problem_length_ = std::string::npos;
};

inline std::string describeError(int error) {
  std::array<char, 128> buffer{};
  return strerror_r(error, buffer.data(), buffer.size());
}

}  // namespace jloupe::agent
