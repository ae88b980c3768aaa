#include "tool/cli/attached/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <tuple>

#include "tool/profile/errors.h"

namespace jloupe::tool {
namespace {

// The second screen, no cursor, and no wrapping, which wide characters would cause.
constexpr std::string_view kEnterFullScreen = "\x1b[?1049h\x1b[?25l\x1b[?7l";
constexpr std::string_view kLeaveFullScreen = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

void sendToTerminal(std::string_view escapes) {
  std::ignore = write(STDOUT_FILENO, escapes.data(), escapes.size());
}

// Those that somebody may send, unless they are ignored, as SIGHUP is under nohup.
sigset_t signalsOfFullScreen() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU,
                           SIGTSTP, SIGCONT, SIGWINCH}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);
  }
  return signals;
}

}  // namespace

ScreenSize terminalSize() {
  winsize size{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return size.ws_row == 0 || size.ws_col == 0 ? ScreenSize{24, 80}
                                              : ScreenSize{size.ws_row, size.ws_col};
}

FullScreen::FullScreen() : out_(STDOUT_FILENO, "the terminal") {
  const sigset_t signals = signalsOfFullScreen();
  signals_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
  if (!signals_) throw Failure("cannot wait for signals: " + describeErrno(errno) + ".");
  // In the background, this stops us until the terminal, and so its modes, are ours.
  tcdrain(STDIN_FILENO);
  if (termios modes{}; tcgetattr(STDIN_FILENO, &modes) == 0) modes_ = modes;
  sigprocmask(SIG_BLOCK, &signals, &mask_before_);
  enter();
}

FullScreen::~FullScreen() {
  leave();
  sigprocmask(SIG_SETMASK, &mask_before_, nullptr);
}

void FullScreen::enter() const {
  if (modes_) {
    termios keys = *modes_;
    keys.c_lflag &= ~(ICANON | ECHO);
    keys.c_cc[VMIN] = 1;
    keys.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &keys);
  }
  sendToTerminal(kEnterFullScreen);
}

void FullScreen::leave() const {
  sendToTerminal(kLeaveFullScreen);
  if (modes_) tcsetattr(STDIN_FILENO, TCSANOW, &*modes_);
}

FullScreen::Event FullScreen::await(Duration time) {
  std::array<pollfd, 2> sources = {
      {{signals_.get(), POLLIN, 0}, {modes_ ? STDIN_FILENO : -1, POLLIN, 0}}};
  const auto limit = std::chrono::ceil<std::chrono::milliseconds>(time);
  if (poll(sources.data(), sources.size(), static_cast<int>(limit.count())) <= 0) return {};
  if (sources[0].revents != 0) return takeSignal();
  char key = 0;
  return read(STDIN_FILENO, &key, 1) == 1 ? Event{Event::Kind::Key, key} : Event{Event::Kind::Quit};
}

FullScreen::Event FullScreen::takeSignal() {
  signalfd_siginfo signal{};
  if (read(signals_.get(), &signal, sizeof signal) != sizeof signal) return {};
  const auto number = static_cast<int>(signal.ssi_signo);
  if (number == SIGINT) return {Event::Kind::Quit};
  if (number == SIGWINCH) return {Event::Kind::Redraw};
  if (number != SIGCONT) {
    leave();
    sigset_t held;
    sigprocmask(SIG_SETMASK, &mask_before_, &held);
    raise(number);  // Only SIGTSTP returns.
    tcdrain(STDIN_FILENO);
    sigprocmask(SIG_SETMASK, &held, nullptr);
  }
  enter();
  return {Event::Kind::Redraw};
}

void FullScreen::draw(std::span<const ScreenLine> lines) {
  for (std::size_t row = 0; row < lines.size(); ++row) {
    const auto& [text, style] = lines[row];
    out_.print("\x1b[{};1H\x1b[K{}", row + 1,
               style == ScreenLine::Style::Heading ? out_.bold(text)
               : style == ScreenLine::Style::Note  ? out_.alarming(text)
                                                   : text);
  }
  out_.flush();
}

}  // namespace jloupe::tool
