#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "agent/sources/calls/catalog.h"
#include "agent/sources/calls/rewriting/selection.h"
#include "common/events/skip_kind.h"

namespace jloupe::agent {

enum class ClassOutcome : std::uint8_t { Instrumented, Skipped, NotSelected };

struct LoaderSummary {
  LoaderId id{};
  std::string type;
  std::string name;
  std::array<std::uint64_t, 3> classes{};  // By outcome.
  std::map<std::string, std::uint64_t> packages{};
  std::uint64_t version = 0;  // Grows with each change.
};

struct Omission {
  LoaderId loader;
  std::string name;  // Of a class, or of a method with its class.
  std::string reason;
  SkipKind kind = SkipKind::Other;
};

// What became of the classes in one recording, within a fixed size. For any thread.
class ClassLog {
 public:
  static constexpr std::size_t kMostLoaders = 2000;  // The rest share one row.
  static constexpr std::size_t kMostOmissions = 20'000;

  // A class counts once, however often it is retransformed.
  void add(LoaderId id, const LoaderDescription& loader, std::string_view name,
           ClassOutcome outcome, std::vector<Omission> omissions = {});
  [[nodiscard]] bool has(LoaderId id, std::string_view name) const;

  // Those that changed after that version, which becomes the newest.
  std::vector<LoaderSummary> loadersSince(std::uint64_t& version) const;
  // From that index on, which becomes the end.
  std::vector<Omission> omissionsFrom(std::size_t& index) const;

 private:
  mutable std::mutex mutex_;
  std::unordered_set<std::size_t> seen_;
  std::map<LoaderId, LoaderSummary> loaders_;
  std::vector<Omission> omissions_;
  std::uint64_t version_ = 0;
};

}  // namespace jloupe::agent
