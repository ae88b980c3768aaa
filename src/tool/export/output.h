#pragma once

#include <fmt/format.h>

#include <exception>
#include <iterator>
#include <string>
#include <string_view>

namespace jloupe::tool {

inline constexpr std::size_t kScreenWidth = 100;

// The reader of a pipe has seen enough, as `head` does. Not a failure.
struct ReaderLeft : std::exception {};

// Buffered writes to a descriptor, which it does not own. Errors are thrown, as Failure or
// ReaderLeft, so the caller must flush.
class Output {
 public:
  Output(int descriptor, std::string name);

  void write(std::string_view bytes) {
    if (buffer_.size() + bytes.size() >= kBufferSize) flush();
    if (bytes.size() >= kBufferSize) return writeThrough(bytes);
    buffer_ += bytes;
  }

  template <typename... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write(fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  void flush();

  // How long a line of prose may be: kScreenWidth, or less on a narrower terminal.
  [[nodiscard]] std::size_t width() const { return width_; }

  // These add colour only for a terminal that wants it.
  [[nodiscard]] std::string bold(std::string_view text) const { return styled("1", text); }
  [[nodiscard]] std::string alarming(std::string_view text) const { return styled("33", text); }
  [[nodiscard]] std::string hot(std::string_view text) const { return styled("1;31", text); }
  [[nodiscard]] std::string faint(std::string_view text) const { return styled("2", text); }
  [[nodiscard]] std::string quoted(std::string_view text) const { return styled("36", text); }

 private:
  static constexpr std::size_t kBufferSize = std::size_t{1} << 17;

  void writeThrough(std::string_view bytes);
  [[nodiscard]] std::string styled(std::string_view style, std::string_view text) const;

  int descriptor_;
  std::string name_;
  bool colour_;
  std::size_t width_;
  std::string buffer_;
};

bool understandsEscapes(int descriptor);

}  // namespace jloupe::tool
