#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>

#include "agent/sources/calls/call_counting.h"
#include "agent/writer/constants.h"

namespace jloupe::agent {

// Writes what the call trees have gained. A chunk describes each node and site that it uses.
class CallEncoder {
 public:
  // `threads` are globs, or empty for all.
  CallEncoder(CallCounting& calls, std::span<const std::string> threads, Constants& constants,
              jfr::Encoder& events)
      : calls_(calls), threads_(threads), constants_(constants), events_(events) {}

  void beginChunk();
  void put(jfr::Ticks time);

 private:
  std::uint64_t idOf(std::span<NodeShape> nodes, std::uint32_t index, jfr::Ticks time);
  void putSite(SiteId id, jfr::Ticks time);
  void putClasses(jfr::Ticks time);

  CallCounting& calls_;
  std::span<const std::string> threads_;
  Constants& constants_;
  jfr::Encoder& events_;
  TreeReader reader_{calls_.trees(), calls_.catalog()};
  std::uint64_t next_node_ = 1;

  // Of this chunk.
  std::uint64_t first_node_ = 1;
  std::unordered_set<SiteId> sites_;
  std::uint64_t loaders_version_ = 0;
  std::size_t omissions_ = 0;
};

}  // namespace jloupe::agent
