#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/options/formats.h"

namespace jloupe {

// What the agent's options ask a recording to be turned into.
struct OutputOptions {
  const Format* format = nullptr;  // Null leaves it to the file's extension.
  std::optional<int> flat_rows;    // 0 for all.
  std::optional<int> trace_rows;   // 0 for all.
  bool opens_on_tree = false;
  bool is_reversed = false;
  bool has_threads = false;
  bool has_kinds = false;
  std::string weight{};
  std::vector<std::string> included{};  // Globs of frames.
  std::vector<std::string> excluded{};  // Globs of frames.

  // `fallback` is for an extension that says nothing.
  [[nodiscard]] const Format& formatOf(std::string_view path, const Format& fallback) const;
  // What follows the files of `jloupe convert` to write `path`, without `-o`.
  [[nodiscard]] std::vector<std::string> convertArguments(std::string_view path) const;
};

}  // namespace jloupe
