#include "tool/export/output.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "tool/profile/errors.h"

namespace jloupe::tool {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::size_t widthOf(int descriptor) {
  winsize size{};
  const bool is_known = ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return is_known ? std::min<std::size_t>(size.ws_col, kScreenWidth) : kScreenWidth;
}

}  // namespace

bool understandsEscapes(int descriptor) {
  return isatty(descriptor) == 1 && environment("TERM") != "dumb";
}

Output::Output(int descriptor, std::string name)
    : descriptor_(descriptor),
      name_(std::move(name)),
      colour_(understandsEscapes(descriptor) && environment("NO_COLOR").empty()),
      width_(widthOf(descriptor)) {}

void Output::flush() {
  writeThrough(buffer_);
  buffer_.clear();
}

void Output::writeThrough(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count = ::write(descriptor_, rest.data(), rest.size());
    if (count >= 0) {
      rest.remove_prefix(static_cast<std::size_t>(count));
    } else if (const int error = errno; error == EPIPE) {
      throw ReaderLeft();
    } else if (error != EINTR) {
      throw Failure(fmt::format("cannot write {}: {}.", name_, describeErrno(error)),
                    error == ENOSPC ? "Free some space, or write to another disk." : "");
    }
  }
}

std::string Output::styled(std::string_view style, std::string_view text) const {
  return colour_ && !text.empty() ? fmt::format("\x1b[{}m{}\x1b[0m", style, text)
                                  : std::string(text);
}

}  // namespace jloupe::tool
