#include "tool/analysis/code/regions.h"

#include <algorithm>
#include <bitset>

namespace jloupe::tool {
namespace {

constexpr std::size_t kLongestLoop = 512;  // Instructions.

// Indexes of instructions, both included.
struct LoopSpan {
  std::size_t head;
  std::size_t tail;
};

// The index of the instruction to which that one jumps, if it is in the listing.
std::optional<std::size_t> jumpOf(const Listing& listing, std::size_t index) {
  const Instruction& instruction = listing.instructions[index];
  if (!instruction.target || instruction.flow == Flow::Call) return std::nullopt;
  const std::size_t target = listing.indexAt(*instruction.target - listing.address);
  return target < listing.instructions.size() ? std::optional(target) : std::nullopt;
}

// Slow paths stand at the end and jump back too, but nothing between leads to them.
bool leadsToItsTail(const Listing& listing, LoopSpan loop) {
  std::bitset<kLongestLoop> reached = 1;
  for (std::size_t i = loop.head; i < loop.tail; ++i) {
    if (!reached[i - loop.head]) continue;
    const Flow flow = listing.instructions[i].flow;
    if (flow == Flow::Next || flow == Flow::Call || flow == Flow::Branch) {
      reached.set(i + 1 - loop.head);
    }
    if (const auto target = jumpOf(listing, i); target && *target > i && *target <= loop.tail) {
      reached.set(*target - loop.head);
    }
  }
  return reached[loop.tail - loop.head];
}

// In order, and apart from each other.
std::vector<LoopSpan> innermostLoops(const Listing& listing) {
  std::vector<LoopSpan> loops;
  for (std::size_t tail = 0; tail < listing.instructions.size(); ++tail) {
    const Instruction& instruction = listing.instructions[tail];
    if (!instruction.target || *instruction.target > listing.address + instruction.offset) continue;
    const std::optional<std::size_t> head = jumpOf(listing, tail);
    if (!head || tail - *head >= kLongestLoop) continue;
    const bool continues_last = !loops.empty() && *head == loops.back().head;
    if (!loops.empty() && *head <= loops.back().tail && !continues_last) continue;
    if (!leadsToItsTail(listing, {*head, tail})) continue;
    if (continues_last) loops.pop_back();
    loops.push_back({*head, tail});
  }
  return loops;
}

bool isInMethod(const Code& code, std::uint32_t scope, MethodId method) {
  for (; scope != CodeScope::kNoCaller; scope = code.scopes[scope].caller) {
    if (code.scopes[scope].method == method) return true;
  }
  return false;
}

bool isInRegion(const Region& region, const Code& code, std::uint32_t offset) {
  return offset >= region.begin && offset < region.end &&
         (!region.inlined || isInMethod(code, scopeAt(code, offset), *region.inlined));
}

void addHeat(Region& region, const SampledCode& sampled, const Code& code) {
  for (const auto& [offset, heat] : sampled.by_offset) {
    if (isInRegion(region, code, offset)) region.heat += heat;
  }
}

// Keeps the hottest instructions, each with those around it. Without samples, the first ones.
void keepHottestPlaces(std::vector<ListedInstruction>& instructions, std::size_t most) {
  constexpr std::size_t kBefore = 3;
  constexpr std::size_t kAfter = 1;
  std::vector<std::size_t> hottest;
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    if (!instructions[i].heat.empty() && !instructions[i].is_margin) hottest.push_back(i);
  }
  if (hottest.empty()) return instructions.resize(most);
  std::ranges::stable_sort(hottest, &Heat::isHotterThan,
                           [&](std::size_t i) -> const Heat& { return instructions[i].heat; });
  std::vector<bool> kept(instructions.back().index + 1);
  const auto keep = [&](std::size_t i) {
    if (i >= instructions.size() || most == 0 || kept[instructions[i].index]) return;
    kept[instructions[i].index] = true;
    --most;
  };
  for (const std::size_t hot : hottest) {
    for (std::size_t distance = 0; distance <= kBefore; ++distance) keep(hot - distance);
    keep(hot + kAfter);
  }
  std::erase_if(instructions, [&](const ListedInstruction& row) { return !kept[row.index]; });
}

}  // namespace

std::vector<std::uint32_t> SampledCode::offsets() const {
  std::vector<std::uint32_t> offsets;
  offsets.reserve(by_offset.size());
  for (const auto& entry : by_offset) offsets.push_back(entry.first);
  return offsets;
}

std::vector<Region> hotRegions(const SampledCode& sampled, const Listing& listing,
                               std::uint32_t merge_margin) {
  const std::vector<LoopSpan> loops = innermostLoops(listing);
  std::vector<Region> regions;
  std::uint32_t previous = 0;
  for (const auto& [offset, heat] : sampled.by_offset) {
    Region place{.code = sampled.id, .begin = offset, .end = offset + 1, .heat = {}, .inlined = {}};
    if (const std::size_t index = listing.indexAt(offset); index < listing.instructions.size()) {
      const auto loop = std::ranges::lower_bound(loops, index, {}, &LoopSpan::tail);
      place.has_loop = loop != loops.end() && loop->head <= index;
      const auto [first, last] = place.has_loop ? *loop : LoopSpan{index, index};
      place.begin = listing.instructions[first].offset;
      place.end = listing.instructions[last].offset + listing.instructions[last].size;
    }
    if (regions.empty() ||
        (place.begin >= regions.back().end && offset - previous > merge_margin)) {
      regions.push_back(place);
    }
    regions.back().end = place.end;
    regions.back().heat += heat;
    regions.back().has_loop |= place.has_loop;
    previous = offset;
  }
  return regions;
}

std::vector<Region> regionsOfMethods(const SampledCode& sampled, const Code& code,
                                     const IdVector<MethodId, bool>& chosen) {
  std::vector<Region> regions;
  Region whole{.code = sampled.id, .end = code.size, .heat = {}, .inlined = {}};
  if (code.size == 0 && !sampled.by_offset.empty())
    whole.end = sampled.by_offset.rbegin()->first + 1;
  if (chosen[code.name]) {
    regions.push_back(whole);
  } else {
    // A chosen method that is inlined in another is shown with that one.
    std::map<MethodId, Region> outermost;
    std::uint32_t begin = 0;
    for (const DebugRecord& record : code.records) {
      std::optional<MethodId> method;
      for (auto i = record.scope; i != CodeScope::kNoCaller; i = code.scopes[i].caller) {
        if (chosen[code.scopes[i].method]) method = code.scopes[i].method;
      }
      if (method && record.offset > begin) {
        whole.begin = begin;
        whole.inlined = method;
        outermost.try_emplace(*method, whole).first->second.end = record.offset;
      }
      begin = record.offset;
    }
    for (const auto& [method, region] : outermost) regions.push_back(region);
  }
  for (Region& region : regions) addHeat(region, sampled, code);
  return regions;
}

RegionListing listRegion(const Region& region, const SampledCode& sampled, const Code& code,
                         Lister& lister, ListingLimits limits) {
  Listing listing = lister.split(region.code, sampled.offsets());
  RegionListing result{.instructions = {}, .problem = listing.problem};
  if (listing.instructions.empty()) return result;

  const std::size_t first = listing.indexAt(region.begin);
  const std::size_t end =
      std::min(listing.indexAt(region.end - 1) + 1 + limits.margin, listing.instructions.size());
  bool follows_region = false;
  for (std::size_t i = first - std::min(first, limits.margin); i < end; ++i) {
    const std::uint32_t offset = listing.instructions[i].offset;
    const bool is_margin = !isInRegion(region, code, offset);
    // The samples of an inlined method's last instruction land on the next one.
    if (!is_margin || !region.inlined || follows_region) {
      const auto heat = sampled.by_offset.find(offset);
      result.instructions.push_back(
          {{}, i, {}, heat == sampled.by_offset.end() ? Heat() : heat->second, is_margin});
    }
    follows_region = !is_margin;
  }
  result.is_cut =
      limits.most_instructions > 0 && result.instructions.size() > limits.most_instructions;
  if (result.is_cut) keepHottestPlaces(result.instructions, limits.most_instructions);
  for (ListedInstruction& listed : result.instructions) {
    lister.addText(region.code, listing, listed.index);
    static_cast<Instruction&>(listed) = std::move(listing.instructions[listed.index]);
    listed.bytes = listing.bytesOf(listed);
  }
  return result;
}

}  // namespace jloupe::tool
