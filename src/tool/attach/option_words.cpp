#include "tool/attach/option_words.h"

#include <algorithm>

namespace jloupe::tool::attach {
namespace {

constexpr std::string_view kBlanks = " \t\n\r\f";
constexpr std::string_view kLineEnds = "\n\r";

enum class OptionSyntax : bool { Plain, ArgumentFile };

char takeCharacter(std::string_view& text) {
  const char first = text.front();
  text.remove_prefix(1);
  return first;
}

bool startsWithOneOf(std::string_view text, std::string_view characters) {
  return !text.empty() && characters.find(text.front()) != std::string_view::npos;
}

void skipBlanks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
}

// `text` follows a backslash. One at the end of a line joins the next line to it.
void takeEscape(std::string_view& text, std::string& word) {
  if (text.empty() || startsWithOneOf(text, kLineEnds)) return skipBlanks(text);
  const char escaped = takeCharacter(text);
  const std::size_t control = std::string_view("tnrf").find(escaped);
  word += control == std::string_view::npos ? escaped : std::string_view("\t\n\r\f")[control];
}

// `text` follows the opening quote.
void takeQuotation(std::string_view& text, char quote, OptionSyntax syntax, std::string& word) {
  const bool is_file = syntax == OptionSyntax::ArgumentFile;
  while (!text.empty() && !(is_file && startsWithOneOf(text, kLineEnds))) {
    const char next = takeCharacter(text);
    if (next == quote) return;
    if (is_file && next == '\\') {
      takeEscape(text, word);
    } else {
      word += next;
    }
  }
}

std::vector<std::string> splitWords(std::string_view text, OptionSyntax syntax) {
  std::vector<std::string> words;
  for (skipBlanks(text); !text.empty(); skipBlanks(text)) {
    std::string word;
    bool is_comment = text.starts_with('#');
    while (!is_comment && !text.empty() && !startsWithOneOf(text, kBlanks)) {
      const char next = takeCharacter(text);
      if (next == '"' || next == '\'') {
        takeQuotation(text, next, syntax, word);
      } else {
        is_comment = next == '#' && syntax == OptionSyntax::ArgumentFile;
        word += next;
      }
    }
    if (is_comment) {
      text.remove_prefix(std::min(text.find_first_of(kLineEnds), text.size()));
    } else {
      words.push_back(std::move(word));
    }
  }
  return words;
}

}  // namespace

std::vector<std::string> splitOptions(std::string_view text) {
  return splitWords(text, OptionSyntax::Plain);
}

std::vector<std::string> splitArgumentFile(std::string_view text) {
  return splitWords(text, OptionSyntax::ArgumentFile);
}

}  // namespace jloupe::tool::attach
