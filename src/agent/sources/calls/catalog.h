#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "agent/classfile/method_rewriter.h"

namespace jloupe::agent {

using classfile::SiteId;

// Never reused. 0 is the JVM's own loader.
enum class LoaderId : std::uint32_t {};

using ClassKey = std::pair<LoaderId, std::string>;  // The name is as the JVM spells it.

// The sites that the probe's calibration counts.
enum class OwnSite : std::uint8_t { Root, Caller, Callee, Allocator, Allocation, Count };

struct SiteRecord {
  LoaderId loader{};
  std::string_view holder;
  classfile::Site site;
};

// The classes that have had probes, and the sites in them. It lasts as long as the process, since a
// class may keep its probes from one recording to the next. For any thread.
class Catalog {
 public:
  static constexpr std::size_t kMostSites = 1'000'000;

  Catalog();

  // An equal site gets the same id. Throws classfile::CannotRewrite when there are too many.
  SiteId add(LoaderId loader, std::string_view holder, const classfile::Site& site);
  // The text stays valid. Empty for an id that no site has.
  [[nodiscard]] SiteRecord find(SiteId id) const;

  void setHasProbes(const ClassKey& type, bool has_probes);
  [[nodiscard]] bool hasProbes(const ClassKey& type) const;
  [[nodiscard]] bool hasEverNamedASite() const;

 private:
  mutable std::mutex mutex_;
  std::unordered_map<std::string, SiteId> ids_;  // The key holds the record's text.
  std::deque<SiteRecord> sites_;
  std::set<ClassKey> with_probes_;
};

}  // namespace jloupe::agent
