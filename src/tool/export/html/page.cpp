#include "tool/export/html/page.h"

#include <absl/strings/escaping.h>

#include <nlohmann/json.hpp>

#include "tool/export/gzip.h"
#include "tool/export/html/viewer_bundle.h"

namespace jloupe::tool::html {
namespace {

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<meta name="generator" content="jloupe )" JLOUPE_VERSION R"(">
<link rel="icon" href="data:,">
<title>jloupe</title>
)";

}  // namespace

void Page::addBytes(std::string name, std::string bytes) {
  sections_.emplace_back(std::move(name), std::async([bytes = std::move(bytes)] {
                           return absl::Base64Escape(gzip(bytes));
                         }));
}

void Page::addJson(std::string name, const nlohmann::json& value) {
  addBytes(std::move(name),
           value.dump(-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace));
}

void Page::write(Output& out) {
  out.write(kPageHead);
  out.print("<style>{}</style>\n</head>\n<body>\n", kViewerStyle);
  out.write(
      "<p id=\"status\">Opening the report. If this text stays, the file is cut short or "
      "JavaScript is off.</p>\n");
  for (auto& [name, text] : sections_) {
    out.print("<script type=\"application/gzip\" id=\"{}\">", name);
    out.write(text.get());
    out.write("</script>\n");
  }
  out.print("<script>{}</script>\n</body>\n</html>\n", kViewerScript);
}

nlohmann::json warningsJson(std::span<const Warning> warnings) {
  auto list = nlohmann::json::array();
  for (const Warning& warning : warnings) {
    list.push_back({{"code", warning.code}, {"message", warning.message}});
  }
  return list;
}

}  // namespace jloupe::tool::html
