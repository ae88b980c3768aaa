#include <csignal>
#include <new>

#include "tool/cli/command_line.h"
#include "tool/cli/messages.h"
#include "tool/export/output.h"

namespace jloupe::tool {
namespace {

// A closed pipe or a file size limit then fails the write. Unlike SIG_IGN, a handler is not passed
// on to the command that is recorded.
void turnWriteSignalsIntoErrors() {
  for (const int number : {SIGPIPE, SIGXFSZ}) {
    if (std::signal(number, [](int) {}) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

// Runs the words after the program's name, and returns the exit status.
int runCommandLine(std::vector<std::string> words) {
  turnWriteSignalsIntoErrors();
  try {
    return parseCommandLine(std::move(words))();
  } catch (const ReaderLeft&) {
    return 0;
  } catch (const UsageError& error) {
    say(error);
    return 2;
  } catch (const Failure& failure) {
    say(failure);
  } catch (const std::bad_alloc&) {
    say("out of memory.", "Read fewer recordings at once.");
  } catch (const std::exception& error) {
    say(error.what());
  }
  return 1;
}

}  // namespace
}  // namespace jloupe::tool

int main(int argc, char** argv) {
  return jloupe::tool::runCommandLine({argv + 1, argv + argc});
}
