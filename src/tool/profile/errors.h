#pragma once

#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace jloupe::tool {

// What went wrong, and what the user can do next. Exit status 1.
class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& problem, std::string advice = {})
      : std::runtime_error(problem), advice_(std::move(advice)) {}

  [[nodiscard]] const std::string& advice() const { return advice_; }

 private:
  std::string advice_;
};

// The command line is wrong. Exit status 2.
class UsageError : public Failure {
 public:
  using Failure::Failure;
};

inline std::string describeErrno(int error) {
  return std::generic_category().message(error);
}

}  // namespace jloupe::tool
