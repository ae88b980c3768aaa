#include "tool/import/perf/lines.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "tool/import/lines.h"

namespace jloupe::tool::perf {
namespace {

using Words = absl::InlinedVector<std::string_view, 16>;

bool isCpuField(std::string_view word) {
  return word.size() > 2 && word.front() == '[' && word.back() == ']' &&
         parseDecimal(word.substr(1, word.size() - 2));
}

// "4712", "4711/4712", or "-1" for a thread that has ended.
bool readIds(std::string_view word, SampleLine& sample) {
  const auto idOf = [](std::string_view text) {
    return text == "-1" ? std::optional<std::uint64_t>(0) : parseDecimal(text);
  };
  const std::size_t slash = word.find('/');
  const auto pid = slash == std::string_view::npos ? 0 : idOf(word.substr(0, slash));
  const auto tid = idOf(word.substr(slash + 1));
  if (!pid || !tid) return false;
  sample.pid = *pid;
  sample.tid = *tid;
  return true;
}

// A thread's name may hold spaces and numbers, so these fields are taken from the right.
void readThread(Words words, SampleLine& sample) {
  if (!words.empty() && isCpuField(words.back())) words.pop_back();
  if (!words.empty() && readIds(words.back(), sample)) words.pop_back();
  if (!words.empty()) sample.thread = {words.front().begin(), words.back().end()};
}

void readAfterTime(std::string_view rest, SampleLine& sample) {
  std::string_view after = rest;
  std::string_view word = takeWord(after);
  if (const auto period = parseDecimal(word)) {
    std::string_view beyond = after;
    const std::string_view next = takeWord(beyond);
    // Else it is an address that has no letters.
    if (next.empty() || next.ends_with(':') || parseHex(next)) {
      sample.period = period;
      rest = after;
      word = next;
      after = beyond;
    }
  }
  if (word.ends_with(':')) {
    sample.event = word.substr(0, word.size() - 1);
    rest = after;
  }
  sample.rest = trimmed(rest);
}

// "java 19983 cycles:", or with a period before the event.
std::optional<SampleLine> parseTimeless(std::string_view line, Words words) {
  SampleLine sample;
  const auto isNumber = [&](std::string_view word) {
    SampleLine ignored;
    return isCpuField(word) || readIds(word, ignored);
  };
  const auto event = std::ranges::adjacent_find(words, [&](auto before, auto word) {
    return word.size() > 1 && word.ends_with(':') && isNumber(before);
  });
  if (event == words.end()) return std::nullopt;
  sample.event = event[1].substr(0, event[1].size() - 1);
  sample.rest = trimmed({event[1].end(), line.end()});
  words.erase(event + 1, words.end());
  if (words.size() > 2 && isNumber(words.end()[-2])) {
    sample.period = parseDecimal(words.back());
    if (sample.period) words.pop_back();
  }
  readThread(std::move(words), sample);
  return sample;
}

}  // namespace

std::optional<SampleLine> parseSampleLine(std::string_view line) {
  constexpr std::size_t kMostLeadingWords = 16;
  Words words;
  for (std::string_view rest = line; words.size() < kMostLeadingWords;) {
    const std::string_view word = takeWord(rest);
    if (word.empty()) break;
    SampleLine sample;
    if (word.ends_with(':')) sample.time = parseSeconds(word.substr(0, word.size() - 1));
    if (sample.time) {
      readThread(std::move(words), sample);
      readAfterTime(rest, sample);
      return sample;
    }
    words.push_back(word);
  }
  return parseTimeless(line, std::move(words));
}

std::optional<FrameLine> parseFrameLine(std::string_view line) {
  constexpr std::string_view kUnknown = "[unknown]";
  const auto address = parseHex(takeWord(line));
  if (!address) return std::nullopt;
  line = trimmed(line);
  std::string_view library;
  // Both the symbol and the path may hold brackets.
  for (std::size_t i = line.size(), depth = 0; i-- > 0 && line.ends_with(')');) {
    if (line[i] == ')') ++depth;
    if (line[i] != '(' || --depth > 0) continue;
    if (i == 0 || line[i - 1] == ' ') {
      library = line.substr(i + 1, line.size() - i - 2);
      line = trimmed(line.substr(0, i));
    }
    break;
  }
  if (const std::size_t plus = line.rfind("+0x");
      plus != std::string_view::npos && parseHex(line.substr(plus + 1))) {
    line = line.substr(0, plus);
  }
  return FrameLine{*address, line == kUnknown ? "" : line, library == kUnknown ? "" : library};
}

EventName parseEventName(std::string_view event) {
  std::string_view modifiers;
  const std::size_t mark = event.find_last_of(":/");
  if (mark != std::string_view::npos &&
      event.find_first_not_of("ukhIGHpPSDWebR", mark + 1) == std::string_view::npos) {
    modifiers = event.substr(mark + 1);
    const bool has_terms = event[mark] == '/';
    event = event.substr(0, mark);
    if (const std::size_t slash = event.find('/'); has_terms && slash != std::string_view::npos) {
      // "cpu/cycles,period=1000/", or "cycles/period=1000/".
      const std::string_view term = event.substr(slash + 1, event.find(',') - slash - 1);
      const bool is_name = term.find('=') == std::string_view::npos;
      if (is_name || !event.starts_with("cpu/")) event = is_name ? term : event.substr(0, slash);
    }
  }
  return {event.substr(0, event.starts_with("cycles:") ? event.find(':') : event.size()),
          static_cast<int>(std::ranges::count(modifiers, 'p'))};
}

}  // namespace jloupe::tool::perf
