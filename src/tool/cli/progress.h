#pragma once

#include <string>

namespace jloupe::tool {

// A status that changes, in the terminal's title. The command being recorded owns the lines of the
// terminal, and a status line would be torn by its output. Does nothing without a terminal.
class Progress {
 public:
  explicit Progress(const std::string& announcement);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(const std::string& status);

 private:
  bool on_terminal_;
  std::string shown_;
};

}  // namespace jloupe::tool
