#pragma once

#include <cstdint>
#include <vector>

#include "tool/import/jfr/stacks/chunk_stacks.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::jfr_import {

// Turns the stack traces that a chunk's events use into the profile's stacks. That is done
// together, in file order: doing it at each event would spend most of the time on cache misses.
class StackResolver {
 public:
  StackResolver(const Metadata& metadata, const Constants& constants)
      : pool_(constants.pool(metadata.find(kStackTraceType))) {}

  // Returns a ticket, which resolveRequests() maps to the stack. Only that touches the profile.
  StackId request(std::uint64_t key) {
    if (keys_.empty() || keys_.back() != key) keys_.push_back(key);
    return static_cast<StackId>(keys_.size() - 1);
  }

  IdVector<StackId, StackId> resolveRequests(const ChunkStacks& traces, Naming naming,
                                             Stacks& stacks) const;

 private:
  const Constants::Pool& pool_;
  std::vector<std::uint64_t> keys_;  // By ticket.
};

}  // namespace jloupe::tool::jfr_import
