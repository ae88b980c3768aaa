#pragma once

#include <termios.h>

#include <csignal>
#include <optional>
#include <span>

#include "common/os/descriptor.h"
#include "tool/export/output.h"
#include "tool/monitor/top_screen.h"

namespace jloupe::tool {

ScreenSize terminalSize();  // Of standard output.

// The whole screen of the terminal, with single keys from it. It is given back as it was: at the
// end, at Ctrl-Z, and before a signal ends the tool.
class FullScreen {
 public:
  struct Event {
    enum class Kind : std::uint8_t { None, Key, Redraw, Quit };

    Kind kind = Kind::None;
    char key = 0;
  };

  FullScreen();  // Throws Failure.
  ~FullScreen();
  FullScreen(const FullScreen&) = delete;
  FullScreen& operator=(const FullScreen&) = delete;

  Event await(Duration time);
  void draw(std::span<const ScreenLine> lines);

 private:
  void enter() const;
  void leave() const;
  Event takeSignal();

  Output out_;
  std::optional<termios> modes_;  // Of standard input, if that is a terminal.
  sigset_t mask_before_{};
  Descriptor signals_;
};

}  // namespace jloupe::tool
