#include "common/options/file_pattern.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <utility>

#include "common/options/option_error.h"
#include "common/options/quantities.h"

namespace jloupe {
namespace {

// `rest` starts after an opening brace.
std::string_view takeUntilBrace(std::string_view& rest) {
  const std::size_t end = rest.find('}');
  if (end == std::string_view::npos) throw OptionError("close the { with a }");
  const std::string_view inside = rest.substr(0, end);
  rest.remove_prefix(end + 1);
  return inside;
}

bool take(std::string_view& rest, std::string_view prefix) {
  if (!rest.starts_with(prefix)) return false;
  rest.remove_prefix(prefix.size());
  return true;
}

std::string variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') {
    throw OptionError("set the environment variable " + name + " for the JVM");
  }
  return value;
}

std::string localTime(std::time_t time) {
  std::tm fields{};
  localtime_r(&time, &fields);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y%m%d-%H%M%S", &fields)};
}

bool takeDigits(std::string_view& rest, std::size_t count) {
  if (rest.size() < count || rest.find_first_not_of("0123456789") < count) return false;
  rest.remove_prefix(count);
  return true;
}

bool takeLocalTime(std::string_view& rest) {
  return takeDigits(rest, 8) && take(rest, "-") && takeDigits(rest, 6);
}

}  // namespace

std::string FilePattern::escaped(std::string_view path) {
  std::string pattern;
  for (const char c : path) {
    if (c == '%' || c == ',') pattern += '%';
    pattern += c == ',' ? 'c' : c;
  }
  return pattern;
}

FilePattern::FilePattern(std::string_view pattern) : parts_(1) {
  while (!pattern.empty()) {
    if (take(pattern, "%")) {
      takePlaceholder(pattern);
    } else {
      parts_.back().text += pattern.front();
      pattern.remove_prefix(1);
    }
  }
}

void FilePattern::takePlaceholder(std::string_view& rest) {
  Part& part = parts_.back();
  if (take(rest, "%")) {
    part.text += '%';
  } else if (take(rest, "c")) {
    part.text += ',';
  } else if (take(rest, "p")) {
    part.then = Part::Then::Pid;
  } else if (take(rest, "{")) {
    part.text += variable(std::string(takeUntilBrace(rest)));
  } else if (take(rest, "t")) {
    part.then = Part::Then::Time;
  } else if (take(rest, "n")) {
    part.then = Part::Then::Number;
    if (take(rest, "{")) {
      part.modulus =
          options::parseInteger(takeUntilBrace(rest), 1, std::numeric_limits<int>::max());
    }
  } else {
    throw OptionError("use %p, %t, %n, %n{MAX} or %{VARIABLE}, or %% for a percent sign");
  }
  if (part.then != Part::Then::Nothing) parts_.emplace_back();
}

bool FilePattern::has(Part::Then placeholder) const {
  return std::ranges::count(parts_, placeholder, &Part::then) > 0;
}

bool FilePattern::wraps() const {
  return std::ranges::any_of(parts_, [](const Part& part) { return part.modulus != 0; });
}

std::string FilePattern::expand(std::uint64_t number, std::time_t time) const {
  std::string path;
  for (const Part& part : parts_) {
    path += part.text;
    if (part.then == Part::Then::Pid) path += std::to_string(getpid());
    if (part.then == Part::Then::Time) path += localTime(time);
    if (part.then == Part::Then::Number) {
      path += std::to_string(part.modulus == 0 ? number : number % part.modulus);
    }
  }
  return path;
}

std::optional<FilePattern::Match> FilePattern::match(std::string_view path) const {
  Match found;
  return matchFrom(0, path, found) ? std::optional(found) : std::nullopt;
}

bool FilePattern::matchFrom(std::size_t index, std::string_view rest, Match& match) const {
  constexpr std::size_t kMostDigits = 12;
  const Part& part = parts_[index];
  if (!take(rest, part.text)) return false;
  if (part.then == Part::Then::Nothing) return rest.empty();
  if (part.then == Part::Then::Time)
    return takeLocalTime(rest) && matchFrom(index + 1, rest, match);

  // The text after a number may start with a digit, so each length is tried.
  std::uint64_t value = 0;
  for (std::size_t digits = 0; digits < kMostDigits && !rest.empty(); ++digits) {
    const char digit = rest.front();
    if ((digits > 0 && value == 0) || !takeDigits(rest, 1)) return false;
    value = value * 10 + (digit - '0');
    if (part.modulus != 0 && std::cmp_greater_equal(value, part.modulus)) return false;
    (part.then == Part::Then::Pid ? match.pid : match.number) = value;
    if (matchFrom(index + 1, rest, match)) return true;
  }
  return false;
}

}  // namespace jloupe
