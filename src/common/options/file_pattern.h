#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace jloupe {

// A path with %p (the process id), %t (the local time), %n or %n{MAX} (the file's number), %{NAME}
// (an environment variable, taken as plain text) and %% in it.
class FilePattern {
 public:
  // The pattern that gives just this path. It holds no comma, which would end an option.
  static std::string escaped(std::string_view path);

  // Reads the environment now, and never again. Throws OptionError.
  explicit FilePattern(std::string_view pattern);

  [[nodiscard]] std::string expand(std::uint64_t number, std::time_t time) const;

  // Whether one file after another gets another name.
  [[nodiscard]] bool varies() const { return has(Part::Then::Time) || isNumbered(); }
  [[nodiscard]] bool isNumbered() const { return has(Part::Then::Number); }

  // Whether it has %n{MAX}, and so means to give a name again.
  [[nodiscard]] bool wraps() const;

  // What a path has in the places of %n and %p, or 0.
  struct Match {
    std::uint64_t number = 0;
    std::uint64_t pid = 0;
  };

  // Nothing unless some process could have got `path` from this pattern.
  [[nodiscard]] std::optional<Match> match(std::string_view path) const;

 private:
  // Text, and what follows it.
  struct Part {
    enum class Then : std::uint8_t { Nothing, Pid, Time, Number };

    std::string text;
    Then then = Then::Nothing;
    int modulus = 0;  // Of the number. 0 if it never wraps.
  };

  // Takes the placeholder that starts `rest`, after its percent sign.
  void takePlaceholder(std::string_view& rest);

  [[nodiscard]] bool has(Part::Then placeholder) const;
  bool matchFrom(std::size_t index, std::string_view rest, Match& match) const;

  std::vector<Part> parts_;
};

}  // namespace jloupe
