#include "jvm/harness/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

namespace jloupe {
namespace {

using namespace std::chrono_literals;

template <typename Condition>
bool becomesTrue(Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + 180s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(5ms);
  }
  return true;
}

void redirect(int descriptor, const char* file, int flags) {
  dup2(open(file, flags | O_CLOEXEC), descriptor);
}

}  // namespace

double Outcome::fact(const std::string& name) const {
  const Words lines = linesStartingWith(out, name + "=");
  if (lines.empty()) throw std::runtime_error("no \"" + name + "=\" in:\n" + out + err);
  return std::stod(lines.back().substr(name.size() + 1));
}

Outcome Outcome::orThrow() && {
  if (status != 0) throw std::runtime_error("status " + std::to_string(status) + "\n" + out + err);
  return std::move(*this);
}

Process::Process(Words command, const std::filesystem::path& folder) {
  static int count = 0;
  const std::string number = std::to_string(++count);
  out_ = folder / (number + ".out");
  err_ = folder / (number + ".err");
  std::vector<char*> argv;
  for (std::string& word : command) {
    argv.push_back(word.data());
    name_ += word + " ";
  }
  argv.push_back(nullptr);
  writeFile(folder / (number + ".command"), name_ + "\n");
  writeFile(out_, "");
  writeFile(err_, "");

  pid_ = fork();
  if (pid_ < 0) fail("cannot be started");
  if (pid_ == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::signal(SIGINT, SIG_DFL);  // A shell ignores it in background jobs.
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, out_.c_str(), O_WRONLY | O_APPEND);
    redirect(STDERR_FILENO, err_.c_str(), O_WRONLY | O_APPEND);
    if (chdir(folder.c_str()) == 0) execvp(argv[0], argv.data());
    std::perror(argv[0]);
    _exit(127);
  }
  setpgid(pid_, pid_);
}

// The leader is reaped only here, so until now its id could not go to another process.
Process::~Process() {
  signalGroup(SIGKILL);
  // A killed JVM leaves its attach socket, which a later one with the same id would find.
  siginfo_t end{};
  waitid(P_PID, pid_, &end, WEXITED | WNOWAIT);
  unlink(("/tmp/.java_pid" + std::to_string(pid_)).c_str());
  waitpid(pid_, nullptr, 0);
}

void Process::signalGroup(int signal) const {
  kill(-pid_, signal);
}

void Process::awaitText(const std::filesystem::path& file, const std::string& text) {
  const auto printed = [&] { return readFile(file).find(text) != std::string::npos; };
  becomesTrue([&] { return printed() || hasEnded(); });
  if (!printed()) fail("did not print \"" + text + "\"");
}

Outcome Process::wait() {
  if (!becomesTrue([&] { return hasEnded(); })) fail("hangs");
  siginfo_t end{};
  waitid(P_PID, pid_, &end, WEXITED | WNOWAIT);
  return {end.si_status + (end.si_code == CLD_EXITED ? 0 : 128), readFile(out_), readFile(err_)};
}

bool Process::hasEnded() const {
  siginfo_t end{};
  waitid(P_PID, pid_, &end, WEXITED | WNOWAIT | WNOHANG);
  return end.si_pid != 0;
}

void Process::fail(const std::string& what) const {
  throw std::runtime_error(name_ + what + "\n" + readFile(out_) + readFile(err_));
}

}  // namespace jloupe
