#include "agent/writer/constant_pool.h"

#include <functional>

namespace jloupe::agent {

ConstantId ConstantPool::intern(std::string_view encoded) {
  const std::uint32_t index = indexOf(encoded);
  const ConstantId id{first_id_ + index};
  if (std::exchange(entries_[index].last_chunk, chunk_) != chunk_) {
    unwritten_.put(id, jfr::Encoded{encoded});
    ++unwritten_count_;
  }
  return id;
}

std::uint32_t ConstantPool::indexOf(std::string_view encoded) {
  // A value whose hash another has takes the next free one.
  std::uint64_t hash = std::hash<std::string_view>()(encoded);
  for (; const std::uint32_t* index = by_hash_.find(hash); ++hash) {
    if (entries_[*index].value == encoded) return *index;
  }
  entries_.push_back({keep(encoded), 0});
  return by_hash_.add(hash, entries_.size() - 1);
}

std::string_view ConstantPool::keep(std::string_view encoded) {
  constexpr std::size_t kBlockSize = std::size_t{32} << 10;
  if (blocks_.empty() || blocks_.back().size() + encoded.size() > blocks_.back().capacity()) {
    blocks_.emplace_back().reserve(std::max(kBlockSize, encoded.size()));
    value_memory_ += blocks_.back().capacity();
  }
  std::vector<char>& block = blocks_.back();
  block.insert(block.end(), encoded.begin(), encoded.end());
  return {block.data() + block.size() - encoded.size(), encoded.size()};
}

void ConstantPool::writeTo(jfr::Checkpoint& checkpoint) {
  checkpoint.addPool(type_, std::exchange(unwritten_count_, 0), {unwritten_.bytes()});
  unwritten_.clear();
}

void ConstantPool::forget() {
  // jfrconv keeps ids in 32 bits. No reader remembers one that is a billion values old.
  constexpr std::uint32_t kIdLimit = 1 << 30;
  first_id_ += entries_.size();
  if (first_id_ > kIdLimit) first_id_ = 1;
  blocks_.clear();
  value_memory_ = 0;
  entries_.clear();
  by_hash_ = {};
}

}  // namespace jloupe::agent
