#pragma once

#include <optional>
#include <span>
#include <string>

#include "tool/analysis/summing.h"
#include "tool/import/jfr/format/archive.h"

namespace jloupe::tool {

struct MergeRequest {
  Detail detail = Detail::Stacks;
  Needs needs{};
  std::optional<std::string> by_key{};  // The label that samples will be summed by.
  std::string_view further_type{};      // A JFR type to load as a track, besides the filter's.
  bool has_native_lines = false;
  std::vector<std::string> libraries{};  // The user's copies, for those lines.
};

// Like loadJoined(), but sums the samples of several files as it goes, so that memory does not
// grow with their number. Select from the result with this filter only.
Profile loadMerged(std::span<const std::string> paths, std::span<const std::string> code,
                   const Filter& filter, const MergeRequest& request);

// For the events view. `types` are globs, and `field` is the one to sum by.
Profile loadTimedEvents(std::span<const std::string> paths, const Filter& filter,
                        std::span<const std::string> types,
                        const std::optional<std::string>& field);

// Like loadProfile(), and joins the samples with the code logs among the files and in `code`. It
// says how that went.
Profile loadJoined(std::span<const std::string> paths, std::span<const std::string> code,
                   jfr_import::Archive* archive = nullptr, const Filter& filter = {});

// Throws Failure if the files held only code.
void requireSamples(const Profile& profile);

}  // namespace jloupe::tool
