#include "agent/native/function_name.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>

namespace jloupe::agent {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kNone = std::string_view::npos;

constexpr std::array kCloneSuffixes{".cold"sv,     ".isra"sv, ".part"sv,       ".constprop"sv,
                                    ".lto_priv"sv, ".llvm"sv, ".localalias"sv, ".__uniq"sv};

constexpr std::array kPrefixes{"non-virtual thunk to "sv,      "virtual thunk to "sv,
                               "covariant return thunk to "sv, "transaction clone for "sv,
                               "TLS init function for "sv,     "TLS wrapper function for "sv};

// The operators that could be taken for brackets or for the end of a type, longest first.
constexpr std::array kOperators{
    " delete[]"sv, " co_await"sv, " delete"sv, " new[]"sv, " new"sv, "\"\" "sv, "<=>"sv, "<<="sv,
    ">>="sv,       "->*"sv,       "<< "sv,     "<<"sv,     ">>"sv,   "<="sv,    ">="sv,  "->"sv,
    "()"sv,        "&&"sv,        "< "sv,      "<"sv,      ">"sv,    "*"sv,     "&"sv};

constexpr std::array kQualifiers{" &&"sv, " &"sv, " restrict"sv, " volatile"sv, " const"sv};

void dropCloneSuffix(std::string& symbol) {
  for (const std::string_view suffix : kCloneSuffixes) {
    const std::size_t at = symbol.find(suffix, 1);
    if (at == kNone) continue;
    const std::size_t end = at + suffix.size();
    if (end == symbol.size() || symbol[end] == '.') symbol.resize(at);
  }
}

void dropAbiTags(std::string& text) {
  for (std::size_t at = 0; (at = text.find("[abi:", at)) != kNone;) {
    const std::size_t end = text.find(']', at);
    text.erase(at, end == kNone ? kNone : end + 1 - at);
  }
}

bool isWordLetter(char c) {
  return c == '_' || c == '$' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
         (c >= 'A' && c <= 'Z');
}

// How much of the text after the word `operator` belongs to the operator's name.
std::size_t operatorLength(std::string_view rest) {
  for (const std::string_view name : kOperators) {
    if (!rest.starts_with(name)) continue;
    const bool word_goes_on =
        isWordLetter(name.back()) && rest.size() > name.size() && isWordLetter(rest[name.size()]);
    if (!word_goes_on) return name.size();
  }
  if (!rest.starts_with(' ')) return 0;
  // A conversion: its type goes on to the empty parameter list.
  int depth = 0;
  for (std::size_t i = 0; i < rest.size() && depth >= 0; ++i) {
    if (depth == 0 && rest.substr(i).starts_with("()") && rest.substr(i, 3) != "()(") return i;
    depth += static_cast<int>(rest[i] == '<') - static_cast<int>(rest[i] == '>');
  }
  return 1;
}

// A copy in which the punctuation that is part of a name has become letters.
std::string shapeOf(std::string_view text) {
  constexpr std::string_view kOperator = "operator";
  constexpr std::string_view kAnonymous = "(anonymous namespace)";
  std::string shape(text);
  for (std::size_t at = 0; (at = shape.find(kAnonymous, at)) != kNone;) {
    shape.replace(at, kAnonymous.size(), kAnonymous.size(), 'x');
  }
  for (std::size_t at = 0; (at = shape.find(kOperator, at)) != kNone;) {
    const bool starts_word = at == 0 || !isWordLetter(shape[at - 1]);
    at += kOperator.size();
    const std::size_t length = starts_word ? operatorLength(text.substr(at)) : 0;
    shape.replace(at, length, length, 'x');
  }
  return shape;
}

// Where the bracket that ends `shape` opens, or kNone. Only brackets of its own kind count, and
// angle brackets only outside parentheses, where they may be comparisons.
std::size_t openingOf(std::string_view shape) {
  const char close = shape.back();
  const char open = "(<{"[")>}"sv.find(close)];
  int depth = 0;
  int parentheses = 0;
  for (std::size_t i = shape.size(); i-- > 0;) {
    const char c = shape[i];
    if (close == '>') parentheses += static_cast<int>(c == ')') - static_cast<int>(c == '(');
    if (parentheses != 0) continue;
    depth += static_cast<int>(c == close) - static_cast<int>(c == open);
    if (depth == 0) return i;
  }
  return kNone;
}

std::string_view withoutQualifiers(std::string_view shape) {
  for (const std::string_view qualifier : kQualifiers) {
    if (shape.ends_with(qualifier)) shape.remove_suffix(qualifier.size());
  }
  return shape;
}

// Where the function's own parameter list opens. In `void (*f<int>(int))(char)` and
// `int (&f<int>()) [3]` the return type goes on after it.
std::size_t endOfName(std::string_view shape) {
  // A template whose parameters were left out.
  if (const std::string_view bare = withoutQualifiers(shape); bare.ends_with('>'))
    return bare.size();
  for (std::size_t close = 0; (close = shape.rfind(')')) != kNone;) {
    const std::size_t open = openingOf(shape.substr(0, close + 1));
    if (open == kNone || open == 0) break;
    if (shape[open - 1] == ')') {
      shape = shape.substr(0, open - 1);
    } else if (shape[open - 1] == ' ') {
      shape = shape.substr(0, close);
    } else {
      return open;
    }
  }
  return shape.size();
}

// Where the parameter list and qualifiers that end `shape` begin, or kNone.
std::size_t trailingParameters(std::string_view shape) {
  shape = withoutQualifiers(shape);
  return shape.ends_with(')') ? openingOf(shape) : kNone;
}

// Reads backwards, so it never has to understand the return type, which may hold any expression.
std::string qualifiedName(std::string_view text) {
  const std::string whole_shape = shapeOf(text);
  std::string_view shape(whole_shape.data(), endOfName(whole_shape));
  std::string name(text.substr(0, shape.size()));
  while (!shape.empty() && " *&("sv.find(shape.back()) == kNone) {
    std::size_t rest = shape.size() - 1;
    if (shape.ends_with("::")) {
      rest = shape.size() - 2;
      // The function around a lambda or a local class.
      if (const std::size_t open = trailingParameters(shape.substr(0, rest)); open != kNone) {
        name.erase(open, rest - open);
        rest = open;
      }
    } else if (")>}"sv.find(shape.back()) != kNone) {
      rest = openingOf(shape);
      if (rest == kNone) return name;
    }
    shape = shape.substr(0, rest);
  }
  return shape.size() < name.size() ? name.substr(shape.size()) : std::string(text);
}

std::string shorten(std::string text) {
  text.resize(std::min(text.size(), text.find(" [clone ")));
  dropAbiTags(text);
  for (const std::string_view prefix : kPrefixes) {
    if (text.starts_with(prefix)) {
      return std::string(prefix) + qualifiedName(std::string_view(text).substr(prefix.size()));
    }
  }
  return qualifiedName(text);
}

// Empty on failure.
std::string demangle(const std::string& symbol) {
  int status = 0;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, &status), &std::free);
  return text == nullptr ? "" : text.get();
}

}  // namespace

NativeName functionNameOf(std::string symbol) {
  symbol.resize(std::min(symbol.size(), symbol.find('@', 1)));
  dropCloneSuffix(symbol);
  // The demangler also takes types, and would turn a C function `f` into `float`.
  if (symbol.starts_with("_Z")) {
    std::string text = demangle(symbol);
    // It gives up on some parameter types, such as ZGC's nested lambdas. The name before them ends
    // in an E, and is a symbol by itself.
    for (std::size_t end = 0; text.empty() && (end = symbol.find('E', end + 1)) != kNone;) {
      text = demangle(symbol.substr(0, end + 1));
    }
    if (!text.empty()) return {shorten(std::move(text)), true};
    // Where such types are a template's arguments, only the name before their I can be had. That
    // of a const method is no symbol by itself.
    for (std::size_t end = 0;
         !symbol.starts_with("_ZNK") && (end = symbol.find('I', end + 1)) != kNone;) {
      text = demangle(symbol.substr(0, end) + "E");
      if (!text.empty()) return {shorten(std::move(text)) + "<...>", true};
    }
  }
  return {std::move(symbol), false};
}

}  // namespace jloupe::agent
