#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/options/formats.h"
#include "tool/analysis/summing.h"
#include "tool/export/collapsed.h"
#include "tool/export/html/report_page.h"
#include "tool/export/jip/jip.h"
#include "tool/export/plain_text.h"
#include "tool/import/jfr/format/archive.h"

namespace jloupe::tool {

struct SourceOptions {
  std::vector<std::string> paths;
  bool left_out = false;
  PageOptions page{};
};

struct Conversion {
  const Selection& selection;
  const jfr_import::Archive& archive;  // Filled only for a format that keeps all events.
  const CollapsedOptions& options;
  const SourceOptions& source;
  const JipLayout& jip;
  const std::string& path;
  std::span<const std::string> inputs;  // The output's mode is no wider than theirs.
  TextLayout text{};
  std::optional<Instant> beside{};  // See jfr_import::rewrite.
};

// The format of that name if there is one, else the one of the path's extension for a recording
// with or without exact calls. Standard output gets collapsed stacks. Throws UsageError.
const Format& chooseFormat(std::string_view name, std::string_view path, bool has_calls);

// What its writer needs when many files are merged.
Detail detailOf(const Format& format);
Needs needsOf(const Format& format);
bool hasNativeLines(const Format& format);

// Throws UsageError if they ask for source in a format that has none.
void checkSourceOptions(const Format& format, const SourceOptions& options);

// Returns the warnings about its numbers. The file has them too, if its format has a place for
// them.
std::vector<Warning> writeFile(const Format& format, const Conversion& conversion);

}  // namespace jloupe::tool
