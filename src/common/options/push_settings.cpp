#include "common/options/push_settings.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdlib>

#include "common/options/option_error.h"
#include "common/os/text_parts.h"

namespace jloupe {
namespace {

std::string_view withoutOuterBlanks(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string percentDecoded(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at];
    const char* digits = text.data() + at + 1;
    if (unsigned char coded = 0; byte == '%' && at + 2 < text.size() &&
                                 std::from_chars(digits, digits + 2, coded, 16).ptr == digits + 2) {
      byte = coded;
      at += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace

std::string checkedPushUrl(std::string_view url) {
  std::string checked(withoutOuterBlanks(url));
  const std::size_t colon = checked.find("://");
  const std::size_t host = colon == std::string::npos ? checked.size() : colon + 3;
  const std::size_t path = std::min(checked.find('/', host), checked.size());
  for (std::size_t at = 0; at < path; ++at) {
    checked[at] = static_cast<char>(std::tolower(static_cast<unsigned char>(checked[at])));
  }
  const bool has_blank =
      std::ranges::any_of(checked, [](unsigned char byte) { return byte <= ' '; });
  if ((!checked.starts_with("http://") && !checked.starts_with("https://")) || path == host ||
      has_blank) {
    throw OptionError("write the endpoint's URL, such as http://localhost:4318");
  }
  if (checked.find_first_of("@?#") != std::string::npos) {
    throw OptionError(
        "others can see a URL, so it takes no password and no query. Put credentials in "
        "OTEL_EXPORTER_OTLP_HEADERS");
  }
  return checked;
}

std::string trimmedVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return std::string(withoutOuterBlanks(value == nullptr ? "" : value));
}

std::vector<std::pair<std::string, std::string>> pairsInVariable(const std::string& name) {
  const std::string list = trimmedVariable(name);
  if (list.starts_with('"') || list.starts_with('\'')) {
    throw OptionError(name + " starts with a quote. Set it without quotes");
  }
  std::vector<std::pair<std::string, std::string>> pairs;
  for (const std::string_view part : partsOf(list, ',')) {
    const std::string_view item = withoutOuterBlanks(part);
    if (item.empty()) continue;
    const std::size_t equals = item.find('=');
    if (equals == std::string_view::npos || equals == 0) {
      throw OptionError("item " + std::to_string(pairs.size() + 1) + " of " + name +
                        " is not KEY=VALUE. Write %2C for a comma in a value");
    }
    pairs.emplace_back(percentDecoded(withoutOuterBlanks(item.substr(0, equals))),
                       percentDecoded(withoutOuterBlanks(item.substr(equals + 1))));
  }
  return pairs;
}

std::map<std::string, std::string> resourceInEnvironment() {
  std::map<std::string, std::string> resource;
  for (const auto& [key, value] : pairsInVariable("OTEL_RESOURCE_ATTRIBUTES"))
    resource[key] = value;
  if (const std::string service = trimmedVariable("OTEL_SERVICE_NAME"); !service.empty())
    resource["service.name"] = service;
  return resource;
}

}  // namespace jloupe
