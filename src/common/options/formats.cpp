#include "common/options/formats.h"

#include <strings.h>

namespace jloupe {

const Format* formatOfPath(std::string_view path, bool has_calls) {
  const Format* found = nullptr;
  for (const Format& format : kFormats) {
    for (const std::string_view extension : format.extensions) {
      if (extension.empty() || extension.size() > path.size()) continue;
      const std::string_view end = path.substr(path.size() - extension.size());
      if (strncasecmp(end.data(), extension.data(), end.size()) != 0) continue;
      if (found == nullptr || format.needs_calls == has_calls) found = &format;
    }
  }
  return found;
}

}  // namespace jloupe
