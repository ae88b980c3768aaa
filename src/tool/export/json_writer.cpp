#include "tool/export/json_writer.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace jloupe::tool {

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name);
  out_.write(":");
  needs_comma_ = false;
  return *this;
}

void JsonWriter::value(std::string_view text) {
  const auto isPlain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, isPlain)) {
    literal("\"");
    out_.write(text);
    out_.write("\"");
  } else {
    literal(nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                      nlohmann::json::error_handler_t::replace));
  }
}

void JsonWriter::literal(std::string_view text) {
  constexpr std::size_t kDepthOfRows = 2;
  const bool breaks = layout_ == Layout::RowPerLine && depth_ <= kDepthOfRows;
  if (needs_comma_) out_.write(breaks ? ",\n" : ",");
  out_.write(text);
  needs_comma_ = true;
}

void JsonWriter::open(std::string_view bracket) {
  literal(bracket);
  needs_comma_ = false;
  ++depth_;
}

void JsonWriter::close(std::string_view bracket) {
  out_.write(bracket);
  needs_comma_ = true;
  if (--depth_ == 0) out_.write("\n");
}

}  // namespace jloupe::tool
