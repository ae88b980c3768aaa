#pragma once

#include <cerrno>
#include <string>

#include "common/os/descriptor.h"

namespace jloupe::tool::attach {

// An open descriptor, or why there is none.
class Handle : public Descriptor {
 public:
  Handle() = default;
  explicit Handle(int result) : Descriptor(result), error_(result < 0 ? errno : 0) {}

  static Handle failed(int error) {
    Handle handle;
    handle.error_ = error;
    return handle;
  }

  [[nodiscard]] int error() const { return error_; }

  // For calls that take only a path. It leads to this very file, whatever has been renamed since.
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(get()); }

  // What is left to read, but no more than `limit` bytes.
  [[nodiscard]] std::string readUpTo(std::size_t limit) const;

 private:
  int error_ = 0;
};

}  // namespace jloupe::tool::attach
