#include "tool/import/jfr/stacks/frame_cache.h"

#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "tool/import/jfr/format/record.h"

namespace jloupe::tool::jfr_import {
namespace {

constexpr std::uint64_t kAllBits = ~std::uint64_t{0};
constexpr std::size_t kWordSize = sizeof(std::uint64_t);

// The first 16 bytes. Those that are missing cannot end a varint.
std::pair<std::uint64_t, std::uint64_t> wordsOf(std::string_view bytes) {
  const auto wordsAt = [](const char* start) {
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    std::memcpy(&low, start, kWordSize);
    std::memcpy(&high, start + kWordSize, kWordSize);
    return std::pair(low, high);
  };
  if (bytes.size() >= 2 * kWordSize) [[likely]] {
    return wordsAt(bytes.data());
  }
  std::array<char, 2 * kWordSize> padded{};
  padded.fill('\xff');
  bytes.copy(padded.data(), padded.size());
  return wordsAt(padded.data());
}

// A bit for each of the eight bytes that ends a varint.
std::uint64_t lastBytesOf(std::uint64_t word) {
  return (~word & 0x8080808080808080) * 0x0002040810204081 >> 56;
}

// The size of the first few varints in two words, found without decoding them. 0 if they do not
// fit, or if one may have a ninth byte, whose high bit is no flag.
std::size_t sizeOfVarints(std::uint64_t low, std::uint64_t high, std::size_t varints) {
  const std::uint64_t last_bytes = lastBytesOf(low) | lastBytesOf(high) << 8;
  std::uint64_t end = last_bytes;
  if (varints == 4) [[likely]] {  // Method, line, bytecode index and type.
    end &= end - 1;
    end &= end - 1;
    end &= end - 1;
  } else {
    for (std::size_t i = 1; i < varints; ++i) end &= end - 1;
  }
  std::uint64_t long_run = ~last_bytes & (end ^ (end - 1));
  long_run &= long_run >> 1;
  long_run &= long_run >> 2;
  long_run &= long_run >> 4;
  return long_run == 0 ? static_cast<std::size_t>(std::countr_zero(end)) + 1 : 0;
}

}  // namespace

inline std::size_t FrameCache::slotOf(Key key) const {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  const std::size_t mask = slots_.size() - 1;
  const std::uint64_t mixed = (key.low ^ key.high * kOdd) * kOdd;
  for (std::size_t slot = (mixed ^ mixed >> 32) * kOdd >> 32;; ++slot) {
    const std::uint32_t number = slots_[slot & mask];
    if (number == kFree || (keys_[number].low == key.low && keys_[number].high == key.high)) {
      return slot & mask;
    }
  }
}

inline std::uint32_t FrameCache::numberOf(Key key, std::string_view encoding) {
  const std::size_t slot = slotOf(key);
  if (slots_[slot] != kFree) [[likely]] {
    return slots_[slot];
  }
  const std::uint32_t number = slots_[slot] = add(key, encoding);
  if (keys_.size() > slots_.size() / 3) grow();
  return number;
}

void FrameCache::read(Cursor cursor, const Type& frame_type, std::vector<std::uint32_t>& numbers) {
  const std::size_t varints = frame_type.only_varints ? frame_type.fields.size() : 0;
  for (std::size_t left = cursor.count(); left > 0; --left) {
    const auto [low, high] = wordsOf(cursor.rest());
    if (const std::size_t size = varints == 0 ? 0 : sizeOfVarints(low, high, varints); size > 0) {
      const std::uint64_t mask = kAllBits >> (-8 * size & 63);
      const Key key = size <= kWordSize ? Key{low & mask, 0} : Key{low, high & mask};
      numbers.push_back(numberOf(key, cursor.bytes(size)));
      continue;
    }
    Cursor rest = cursor;  // A copy, so that the cursor can stay in registers.
    skipValue(rest, frame_type);
    numbers.push_back(
        add({kAllBits, kAllBits}, cursor.bytes(cursor.remaining() - rest.remaining())));
  }
}

std::uint32_t FrameCache::add(Key key, std::string_view encoding) {
  keys_.push_back(key);
  encodings_.push_back(encoding);
  return static_cast<std::uint32_t>(keys_.size() - 1);
}

void FrameCache::grow() {
  slots_.assign(std::bit_ceil(6 * keys_.size()), kFree);
  for (std::uint32_t number = 0; number < keys_.size(); ++number) {
    slots_[slotOf(keys_[number])] = number;
  }
}

}  // namespace jloupe::tool::jfr_import
