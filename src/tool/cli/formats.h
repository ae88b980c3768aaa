#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tool/analysis/summing.h"
#include "tool/cli/html_output.h"
#include "tool/export/collapsed.h"
#include "tool/export/jip/jip.h"
#include "tool/export/plain_text.h"
#include "tool/import/jfr/format/archive.h"

namespace jloupe::tool {

struct Conversion {
  const Selection& selection;
  const jfr_import::Archive& archive;  // Filled only for a format that keeps all events.
  const CollapsedOptions& options;
  const SourceOptions& source;
  const JipLayout& jip;
  const std::string& path;
  std::span<const std::string> inputs;  // The output's mode is no wider than theirs.
  TextLayout text{};
};

struct Format {
  std::string_view name;
  std::string_view description;
  std::array<std::string_view, 2> extensions;
  void (*write)(const Conversion&, Output&);
  Detail detail = Detail::Samples;
  bool takes_collapsed_options = false;
  bool embeds_source = false;
  bool is_binary = false;
  bool keeps_all_events = false;
  bool needs_calls = false;
};

std::span<const Format> formats();

// The format of that name if there is one, else the one of the path's extension. Standard output
// gets collapsed stacks. Throws UsageError.
const Format& chooseFormat(std::string_view name, std::string_view path);

// Throws UsageError if they ask for source in a format that has none.
void checkSourceOptions(const Format& format, const SourceOptions& options);

void writeFile(const Format& format, const Conversion& conversion);

}  // namespace jloupe::tool
