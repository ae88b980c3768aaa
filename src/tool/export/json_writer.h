#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tool/export/output.h"

namespace jloupe::tool {

// Writes JSON as it goes, since a view may have millions of rows. The text is ASCII, so it is as
// safe on a terminal as any other output.
class JsonWriter {
 public:
  enum class Layout : std::uint8_t { RowPerLine, OneLine };

  explicit JsonWriter(Output& out, Layout layout = Layout::RowPerLine)
      : out_(out), layout_(layout) {}

  // `contents` writes the members or the elements.
  template <std::invocable Contents>
  void object(Contents contents) {
    open("{");
    contents();
    close("}");
  }
  template <std::invocable Contents>
  void array(Contents contents) {
    open("[");
    contents();
    close("]");
  }

  JsonWriter& key(std::string_view name);

  void value(std::string_view text);
  void value(std::nullopt_t /*null*/) { literal("null"); }
  void value(std::chrono::nanoseconds time) { value(time.count()); }
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  void value(Number number) {
    literal(fmt::format("{}", number));
  }
  template <typename T>
  void value(const std::optional<T>& maybe) {
    maybe ? value(*maybe) : value(std::nullopt);
  }

  template <typename T>
  void member(std::string_view name, const T& content) {
    key(name).value(content);
  }

  // An array with an object for each item, whose members `members` writes.
  template <typename Range, typename Members>
  void objects(std::string_view name, const Range& items, Members members) {
    key(name).array([&] {
      for (const auto& item : items) object([&] { members(item); });
    });
  }

 private:
  void literal(std::string_view text);
  void open(std::string_view bracket);
  void close(std::string_view bracket);

  Output& out_;
  Layout layout_;
  std::size_t depth_ = 0;
  bool needs_comma_ = false;
};

}  // namespace jloupe::tool
