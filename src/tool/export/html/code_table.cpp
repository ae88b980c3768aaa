#include "tool/export/html/code_table.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "tool/analysis/code/listing.h"
#include "tool/analysis/quality/quality.h"

namespace jloupe::tool::html {
namespace {

// A large program has millions of instructions in sampled code, and most of them are cold.
constexpr std::size_t kMostInstructions = 60'000;
constexpr std::size_t kLongestWholeListing = 2'000;
constexpr std::size_t kInstructionMargin = 12;

struct SampledCode {
  CodeId id{};
  double share = 0;  // Summed over the events.
  std::vector<std::uint32_t> offsets;
};

std::vector<SampledCode> hottestCodeFirst(std::span<const Selection> selections) {
  const Profile& profile = selections.front().profile();
  std::vector<SampledCode> all(profile.code.size());
  absl::flat_hash_set<std::pair<CodeId, std::uint32_t>> seen;
  for (const Selection& selection : selections) {
    for (const Sample* sample : selection.samples()) {
      if (sample->code == kNoCode) continue;
      SampledCode& code = all[static_cast<std::size_t>(sample->code)];
      code.id = sample->code;
      code.share += shareOf(sample->weight, selection.total().value);
      const auto offset =
          static_cast<std::uint32_t>(sample->address - profile.code[sample->code].address);
      if (seen.emplace(sample->code, offset).second) code.offsets.push_back(offset);
    }
  }
  std::erase_if(all, [](const SampledCode& code) { return code.offsets.empty(); });
  for (SampledCode& code : all) std::ranges::sort(code.offsets);
  std::ranges::stable_sort(all, std::greater(), &SampledCode::share);
  return all;
}

std::vector<bool> nearSamples(const Listing& listing, std::span<const std::uint32_t> offsets) {
  std::vector<bool> near(listing.instructions.size());
  for (const std::uint32_t offset : offsets) {
    const std::size_t index = listing.indexAt(offset);
    if (index == near.size()) continue;
    std::fill(near.begin() + (index - std::min(index, kInstructionMargin)),
              near.begin() + std::min(near.size(), index + kInstructionMargin + 1), true);
  }
  return near;
}

}  // namespace

class CodeTable::Writer {
 public:
  Writer(CodeTable& table, StackTable& stacks)
      : table_(table), stacks_(stacks), lister_(table.profile_) {}

  [[nodiscard]] bool isFull() const { return count_ >= kMostInstructions; }

  void add(const SampledCode& sampled) {
    const Code& code = table_.profile_.code[sampled.id];
    Listing listing = lister_.split(sampled.id, sampled.offsets);
    const std::size_t size = listing.instructions.size();
    const bool is_whole = size <= kLongestWholeListing && count_ < kMostInstructions / 2;
    const std::vector<bool> kept =
        is_whole ? std::vector<bool>(size, true) : nearSamples(listing, sampled.offsets);

    auto rows = nlohmann::json::array();
    std::vector<std::uint32_t> numbers(size + 1);
    for (std::size_t i = 0; i < size; ++i) {
      if (!kept[i]) continue;
      lister_.addText(sampled.id, listing, i);
      rows.push_back(rowOf(code, listing, i));
      numbers[i] = ++count_;
    }
    for (const std::uint32_t offset : sampled.offsets) {
      table_.sampled_[sampled.id].push_back({offset, numbers[listing.indexAt(offset)]});
    }
    listings_.push_back({{"method", stacks_.numberOf(code.name)},
                         {"kind", describeCode(code)},
                         {"address", fmt::format("{:#x}", code.address)},
                         {"length", size},
                         {"isCoarse", isCoarse(code)},
                         {"problem", listing.problem},
                         {"instructions", std::move(rows)}});
  }

  nlohmann::json finish() {
    return {{"listings", std::move(listings_)}, {"scopes", std::move(scopes_)}};
  }

 private:
  nlohmann::json rowOf(const Code& code, const Listing& listing, std::size_t index) {
    const Instruction& instruction = listing.instructions[index];
    std::string text = instruction.text;
    std::int64_t target = -1;
    if (instruction.target && *instruction.target - code.address < listing.size) {
      const std::uint64_t offset = *instruction.target - code.address;
      target = static_cast<std::int64_t>(listing.indexAt(offset));
      text = fmt::format("{} +{:x}", text.substr(0, text.rfind(' ')), offset);
    }
    return {index,  instruction.offset,
            text,   instruction.note,
            target, scopeOf(code, instruction.offset)};
  }

  std::int32_t scopeOf(const Code& code, std::uint32_t offset) {
    std::int32_t caller = -1;
    const std::vector<CodeScope> chain = scopesAt(code, offset);
    for (auto scope = chain.rbegin(); scope != chain.rend(); ++scope) {
      const auto [entry, is_new] =
          scope_numbers_.try_emplace({scope->method, scope->line, caller}, scopes_.size());
      if (is_new) {
        scopes_.push_back({stacks_.numberOf(scope->method), scope->line, caller});
        table_.lines_.push_back({scope->method, scope->line});
      }
      caller = entry->second;
    }
    return caller;
  }

  CodeTable& table_;
  StackTable& stacks_;
  Lister lister_;
  std::uint32_t count_ = 0;
  nlohmann::json listings_ = nlohmann::json::array();
  nlohmann::json scopes_ = nlohmann::json::array();
  absl::flat_hash_map<std::tuple<MethodId, std::int32_t, std::int32_t>, std::int32_t>
      scope_numbers_;
};

CodeTable::CodeTable(std::span<const Selection> selections, StackTable& stacks, Page& page)
    : profile_(selections.front().profile()), sampled_(profile_.code.size()) {
  Writer writer(*this, stacks);
  for (const SampledCode& code : hottestCodeFirst(selections)) {
    if (!writer.isFull()) writer.add(code);
  }
  page.addJson("code", writer.finish());
}

std::uint32_t CodeTable::instructionOf(const Sample& sample) const {
  if (sample.code == kNoCode || sampled_[sample.code].empty()) return 0;
  const auto offset =
      static_cast<std::uint32_t>(sample.address - profile_.code[sample.code].address);
  return std::ranges::lower_bound(sampled_[sample.code], offset, {}, &SampledInstruction::offset)
      ->number;
}

}  // namespace jloupe::tool::html
