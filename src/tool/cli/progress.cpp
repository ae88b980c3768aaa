#include "tool/cli/progress.h"

#include <unistd.h>

#include <cstdio>

#include "tool/cli/messages.h"
#include "tool/export/output.h"
#include "tool/profile/text.h"

namespace jloupe::tool {
namespace {

constexpr const char* kSaveTitle = "\x1b[22;2t";
constexpr const char* kRestoreTitle = "\x1b]2;\a\x1b[23;2t";  // Empty where none was saved.

}  // namespace

Progress::Progress(const std::string& announcement)
    : on_terminal_(understandsEscapes(STDERR_FILENO) && tcgetpgrp(STDERR_FILENO) == getpgrp()) {
  if (isatty(STDERR_FILENO) == 1) say(announcement);
  if (on_terminal_) std::fputs(kSaveTitle, stderr);
}

Progress::~Progress() {
  if (on_terminal_) std::fputs(kRestoreTitle, stderr);
}

void Progress::show(const std::string& status) {
  if (!on_terminal_ || status == shown_) return;
  shown_ = status;
  std::fputs(("\x1b]2;jloupe: " + printable(status) + "\a").c_str(), stderr);
}

}  // namespace jloupe::tool
