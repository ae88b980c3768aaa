#pragma once

#include "tool/cli/html_output.h"
#include "tool/cli/lookup.h"
#include "tool/cli/syntax/values.h"

namespace jloupe::tool {

inline void addSourceOptions(CLI::App& app, SourceOptions& options) {
  app.add_option("--source", options.paths, "For HTML: a folder, jar or zip file with source code")
      ->type_name("PATH")
      ->allow_extra_args(false);
  app.add_flag("--no-source", options.left_out, "For HTML: embed no source code")
      ->excludes("--source");
  addValue(app, "--open", "VIEW", "For HTML: open on flame, inverted or tree",
           [&options](const auto& name) {
             static constexpr auto kStates =
                 std::to_array<Choice<const char*>>({{"flame", "#view=flame"},
                                                     {"inverted", "#view=flame&invert=true"},
                                                     {"tree", "#view=tree"}});
             options.first_state = lookUp<Choice<const char*>>(kStates, name, "view").value;
           });
}

}  // namespace jloupe::tool
