#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "tool/analysis/code/heat.h"
#include "tool/analysis/code/listing.h"

namespace jloupe::tool {

// The samples of one piece of code.
struct SampledCode {
  CodeId id{};
  Heat heat;
  std::map<std::uint32_t, Heat> by_offset;

  [[nodiscard]] std::vector<std::uint32_t> offsets() const;
};

struct Region {
  CodeId code{};
  std::uint32_t begin = 0;  // Offsets in the code.
  std::uint32_t end = 0;
  Heat heat;
  bool has_loop = false;
  // Set if it is only the instructions of a method that was inlined there.
  std::optional<MethodId> inlined;
};

// Samples are of one region if at most `merge_margin` bytes or an innermost loop join them, and a
// region covers the whole of such a loop. The listing may be without instructions.
std::vector<Region> hotRegions(const SampledCode& sampled, const Listing& listing,
                               std::uint32_t merge_margin);

// All of the code if it is that of a chosen method, else a region for each that it inlines.
std::vector<Region> regionsOfMethods(const SampledCode& sampled, const Code& code,
                                     const IdVector<MethodId, bool>& chosen);

struct ListedInstruction : Instruction {
  std::size_t index = 0;  // In the code's listing.
  std::string bytes;
  Heat heat;
  bool is_margin = false;  // Shown beside the region, and no part of it.
};

struct ListingLimits {
  std::size_t margin = 0;             // Instructions before and after.
  std::size_t most_instructions = 0;  // Beyond that, only the hottest places are kept. 0 for all.
};

struct RegionListing {
  std::vector<ListedInstruction> instructions;
  std::string problem;  // Why there are none.
  bool is_cut = false;  // By ListingLimits::most_instructions.
};

RegionListing listRegion(const Region& region, const SampledCode& sampled, const Code& code,
                         Lister& lister, ListingLimits limits);

}  // namespace jloupe::tool
