#include "common/options/quantities.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <span>
#include <string>

#include "common/options/option_error.h"

namespace jloupe::options {
namespace {

struct Unit {
  std::string_view name;
  std::uint64_t factor;
};

// 146 years of nanoseconds, so that adding a clock's reading cannot overflow.
constexpr std::uint64_t kLargest = std::uint64_t{1} << 62;

// Removes the digits that start `text`, and returns them.
std::string_view takeNumerals(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

// A decimal number and one of the units. It is rounded to a whole number of the smallest unit.
std::optional<std::uint64_t> parseScaled(std::string_view text, std::span<const Unit> units) {
  const std::string_view whole = takeNumerals(text);
  if (text.starts_with('.')) text.remove_prefix(1);
  const std::string_view fraction = takeNumerals(text);
  if (text.starts_with(' ')) text.remove_prefix(1);
  if (whole.empty() && fraction.empty()) return std::nullopt;
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  for (const auto& [name, factor] : units) {
    if (!std::ranges::equal(text, name, {}, lower)) continue;
    std::uint64_t count = 0;
    const std::errc error = std::from_chars(whole.data(), whole.data() + whole.size(), count).ec;
    if (error == std::errc::result_out_of_range || count > kLargest / factor) {
      throw OptionError("the value is too large");
    }
    std::uint64_t tenths = 0;
    for (auto digit = fraction.rbegin(); digit != fraction.rend(); ++digit) {
      tenths = tenths / 10 + (*digit - '0') * factor;
    }
    return count * factor + (tenths + 5) / 10;
  }
  return std::nullopt;
}

}  // namespace

int parseInteger(std::string_view text, int least, int most) {
  int value = 0;
  const char* const end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc() || rest != end || value < least || value > most) {
    throw OptionError("give a number from " + std::to_string(least) + " to " +
                      std::to_string(most));
  }
  return value;
}

std::chrono::nanoseconds parseTimeOrZero(std::string_view text,
                                         std::chrono::nanoseconds bare_unit) {
  constexpr std::uint64_t kSecond = 1'000'000'000;
  const auto units = std::to_array<Unit>({{"", static_cast<std::uint64_t>(bare_unit.count())},
                                          {"ns", 1},
                                          {"us", 1'000},
                                          {"ms", 1'000'000},
                                          {"s", kSecond},
                                          {"m", 60 * kSecond},
                                          {"h", 3600 * kSecond},
                                          {"d", 86400 * kSecond}});
  if (const auto time = parseScaled(text, units)) return std::chrono::nanoseconds(*time);
  throw OptionError("give a number with ns, us, ms, s, m, h or d, such as 500ms");
}

std::chrono::nanoseconds parseTime(std::string_view text, std::chrono::nanoseconds bare_unit) {
  const std::chrono::nanoseconds time = parseTimeOrZero(text, bare_unit);
  if (time.count() == 0) throw OptionError("give a time above 0");
  return time;
}

std::uint64_t parseSize(std::string_view text) {
  constexpr auto kUnits = std::to_array<Unit>({{"", 1},
                                               {"b", 1},
                                               {"k", 1 << 10},
                                               {"kb", 1 << 10},
                                               {"m", 1 << 20},
                                               {"mb", 1 << 20},
                                               {"g", 1 << 30},
                                               {"gb", 1 << 30}});
  if (const auto size = parseScaled(text, kUnits); size > 0) return *size;
  throw OptionError("give a number above 0 of bytes, or with k, m or g, such as 100m");
}

}  // namespace jloupe::options
