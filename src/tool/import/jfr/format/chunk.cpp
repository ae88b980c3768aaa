#include "tool/import/jfr/format/chunk.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <ranges>

#include "tool/profile/errors.h"

namespace jloupe::tool::jfr_import {
namespace {

constexpr std::int64_t kLatestNanos = std::int64_t{4'000'000'000} * 1'000'000'000;  // Year 2096.
constexpr std::uint64_t kNanosPerSecond = 1'000'000'000;

std::int64_t rescale(std::int64_t value, std::uint64_t numerator, std::uint64_t denominator) {
  if (numerator == denominator) return std::clamp(value, -kLatestNanos, kLatestNanos);
  const long double scaled = static_cast<long double>(value) * numerator / denominator;
  return std::llround(std::clamp<long double>(scaled, -kLatestNanos, kLatestNanos));
}

Duration clampedNanos(std::uint64_t count) {
  return Duration(std::clamp<std::int64_t>(static_cast<std::int64_t>(count), 0, kLatestNanos));
}

struct Header {
  std::uint32_t version;
  std::uint64_t size;
  std::uint64_t last_checkpoint;
  std::uint64_t metadata;
  Instant start;
  Duration duration;
  std::uint64_t start_ticks;
  std::uint64_t ticks_per_second;
  std::uint8_t state;
};

Header readHeader(std::string_view bytes) {
  constexpr std::uint64_t kVersionBits = 0x00ff00ff;  // The others are set only by damage.
  Cursor cursor(bytes.substr(kMagic.size()));
  return {.version = static_cast<std::uint32_t>(cursor.bigEndian(4) & kVersionBits),
          .size = cursor.bigEndian(8),
          .last_checkpoint = cursor.bigEndian(8),
          .metadata = cursor.bigEndian(8),
          .start = Instant(clampedNanos(cursor.bigEndian(8))),
          .duration = clampedNanos(cursor.bigEndian(8)),
          .start_ticks = cursor.bigEndian(8),
          .ticks_per_second = cursor.bigEndian(8),
          .state = cursor.byte()};
}

// The magic, version 1.x or 2.x, and the high bytes of the size.
constexpr std::size_t kSignatureSize = 11;

bool startsChunk(std::string_view bytes) {
  return bytes.size() >= kSignatureSize && bytes.starts_with(kMagic) && bytes[4] == 0 &&
         (bytes[5] == 1 || bytes[5] == 2) && bytes[6] == 0 &&
         bytes.substr(8, 3) == std::string_view("\0\0\0", 3);
}

struct Envelope {
  std::uint64_t type;
  std::size_t fields;
  std::size_t end;
};

std::optional<Envelope> envelopeAt(std::string_view bytes, std::uint64_t offset) {
  if (offset < kHeaderSize || offset >= bytes.size()) return std::nullopt;
  try {
    Cursor cursor(bytes.substr(offset));
    const std::uint64_t size = cursor.varint();
    const std::uint64_t type = cursor.varint();
    const std::size_t fields = bytes.size() - cursor.remaining();
    if (size > bytes.size() - offset || offset + size < fields) return std::nullopt;
    return Envelope{type, fields, offset + size};
  } catch (const Malformed&) {
    return std::nullopt;
  }
}

Cursor fieldsOf(std::string_view bytes, const Envelope& envelope) {
  return Cursor(bytes.substr(envelope.fields, envelope.end - envelope.fields));
}

// Where events are known to start, last first: the metadata and the chain of checkpoints.
std::vector<std::size_t> findLandmarks(std::string_view bytes, const Header& header) {
  std::vector<std::size_t> landmarks;
  const auto metadata = envelopeAt(bytes, header.metadata);
  if (metadata && metadata->type == kMetadataEvent) landmarks.push_back(header.metadata);
  std::uint64_t offset = header.last_checkpoint;
  for (auto at = envelopeAt(bytes, offset); at && at->type == kCheckpointEvent;) {
    landmarks.push_back(offset);
    try {
      Cursor cursor = fieldsOf(bytes, *at);
      cursor.skipVarints(2);
      const std::uint64_t previous = offset + cursor.varint();
      if (previous >= offset) break;
      offset = previous;
      at = envelopeAt(bytes, offset);
    } catch (const Malformed&) {
      break;
    }
  }
  std::ranges::sort(landmarks, std::greater());
  return landmarks;
}

// Visits each whole event. After a bad size it resumes at the next landmark. Returns whether every
// byte belonged to an event.
template <typename Visit>
bool forEachEnvelope(std::string_view bytes, std::vector<std::size_t> landmarks, Visit visit) {
  bool whole = true;
  for (std::size_t offset = kHeaderSize; offset < bytes.size();) {
    while (!landmarks.empty() && landmarks.back() <= offset) landmarks.pop_back();
    const std::size_t limit = landmarks.empty() ? bytes.size() : landmarks.back();
    if (const auto envelope = envelopeAt(bytes.substr(0, limit), offset)) {
      visit(*envelope);
      offset = envelope->end;
    } else {
      whole = false;
      offset = limit;
    }
  }
  return whole;
}

// Events after the last checkpoint may name constants that were never written. Keeping only those
// whose stacks happen to be known would skew the profile.
void endAtLastCheckpoint(Chunk& chunk) {
  while (!chunk.events.empty() && chunk.events.back().type != nullptr) chunk.events.pop_back();
  if (chunk.events.empty()) return;
  try {
    const Instant end = chunk.clock.toInstant(chunk.fieldsOf(chunk.events.back()).varint());
    chunk.duration = std::max(end - chunk.clock.start, Duration::zero());
  } catch (const Malformed&) {
    chunk.duration = {};
  }
}

}  // namespace

Duration TickClock::toDuration(std::uint64_t ticks) const {
  return Duration(rescale(static_cast<std::int64_t>(ticks), kNanosPerSecond, ticks_per_second));
}

Instant TickClock::toInstant(std::uint64_t ticks) const {
  return std::clamp(start + toDuration(ticks - start_ticks), Instant(),
                    Instant(Duration(kLatestNanos)));
}

std::uint64_t TickClock::toTicks(Duration duration) const {
  return static_cast<std::uint64_t>(rescale(duration.count(), ticks_per_second, kNanosPerSecond));
}

std::uint64_t TickClock::toTicks(Instant instant) const {
  return start_ticks + toTicks(instant - start);
}

bool Chunk::has(std::string_view type) const {
  const Type* declared = metadata->find(type);
  return declared != nullptr && std::ranges::find(events, declared, &Event::type) != events.end();
}

std::optional<Chunk> ChunkReader::next() {
  while (!input_.peek(1).empty()) {
    const std::string_view bytes = input_.peek(measureChunk());
    input_.consume(bytes.size());
    if (auto chunk = parse(bytes)) return chunk;
  }
  return std::nullopt;
}

std::optional<ChunkReader::Outline> ChunkReader::skim() {
  while (!input_.peek(1).empty()) {
    const std::string_view bytes = input_.peek(measureChunk());
    input_.consume(bytes.size());
    if (bytes.size() > kHeaderSize) {
      return Outline{.start = readHeader(bytes).start, .size = bytes.size()};
    }
  }
  return std::nullopt;
}

std::optional<std::vector<ChunkReader::Outline>> ChunkReader::skimSound(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const std::streamoff end = file.tellg();
  std::vector<Outline> outlines;
  std::string bytes(kHeaderSize, '\0');
  for (std::streamoff offset = 0; offset != end;) {
    if (!file.seekg(offset).read(bytes.data(), kHeaderSize) || !startsChunk(bytes)) return {};
    const Header header = readHeader(bytes);
    if (header.size <= kHeaderSize) return {};
    outlines.push_back({.start = header.start, .size = header.size});
    offset += static_cast<std::streamoff>(header.size);
  }
  return outlines;
}

// A chunk reaches to the next header or the end of the input.
std::size_t ChunkReader::measureChunk() {
  if (const std::string_view header = input_.peek(kHeaderSize); header.size() == kHeaderSize) {
    const std::uint64_t size = readHeader(header).size;
    if (size >= kHeaderSize && size <= kLargestChunk) {
      const std::string_view bytes = input_.peek(size + kSignatureSize);
      if (bytes.size() == size || (bytes.size() > size && startsChunk(bytes.substr(size)))) {
        return size;
      }
    }
  }
  constexpr std::size_t kSearchStep = std::size_t{1} << 16;
  for (std::size_t from = 1; from < kLargestChunk; from += kSearchStep) {
    const std::string_view bytes = input_.peek(from + kSearchStep + kSignatureSize);
    for (std::size_t at = from; (at = bytes.find(kMagic, at)) != std::string_view::npos; ++at) {
      if (startsChunk(bytes.substr(at))) return at;
    }
    if (bytes.size() < from + kSearchStep + kSignatureSize) return bytes.size();
  }
  throw Failure(fmt::format("{} has a chunk of over 2 GB, the most that jloupe reads at once.",
                            input_.name()),
                "Record with a smaller chunk size.");
}

std::optional<Chunk> ChunkReader::parse(std::string_view bytes) {
  if (bytes.size() <= kHeaderSize) {
    damage_.torn = true;
    return std::nullopt;
  }
  const Header header = readHeader(bytes);
  const bool torn = header.size != bytes.size();
  damage_.torn |= torn;
  const std::vector<std::size_t> landmarks = findLandmarks(bytes, header);

  // The JDK writes the metadata again whenever it grows, so the last one counts.
  std::vector<Envelope> metadata;
  std::size_t event_count = 0;
  const bool whole = forEachEnvelope(bytes, landmarks, [&](const Envelope& envelope) {
    if (envelope.type == kMetadataEvent) metadata.push_back(envelope);
    ++event_count;
  });
  const bool has_metadata = std::any_of(metadata.rbegin(), metadata.rend(), [&](const auto& at) {
    return adoptMetadata(fieldsOf(bytes, at));
  });
  damage_.corrupt |= !torn && (!whole || !has_metadata || header.ticks_per_second == 0);
  if (!metadata_ || header.ticks_per_second == 0) return std::nullopt;

  Chunk chunk{.bytes = bytes,
              .version = header.version,
              .clock = {header.start, header.start_ticks, header.ticks_per_second},
              .duration = header.duration,
              .finished = header.state == 0,
              .metadata = metadata_,
              .events = {}};
  chunk.events.reserve(event_count);
  const Type* type = nullptr;
  forEachEnvelope(bytes, landmarks, [&](const Envelope& envelope) {
    if (envelope.type == kMetadataEvent) return;
    if (envelope.type == kCheckpointEvent) {
      type = nullptr;
    } else if (type == nullptr || type->id != envelope.type) {
      type = metadata_->find(envelope.type);
    }
    if (type == nullptr && envelope.type != kCheckpointEvent) return;
    chunk.events.push_back({type, static_cast<std::uint32_t>(envelope.fields),
                            static_cast<std::uint32_t>(envelope.end - envelope.fields)});
  });
  if (torn && header.size > bytes.size()) chunk.finished = false;
  if (torn) endAtLastCheckpoint(chunk);
  if (torn && chunk.events.empty()) return std::nullopt;
  return chunk;
}

bool ChunkReader::adoptMetadata(Cursor event) {
  try {
    event.skipVarints(3);  // Start, duration and id.
    if (!metadata_ || metadata_->bytes() != event.rest()) {
      metadata_ = std::make_shared<const Metadata>(event.rest());
    }
    return true;
  } catch (const Malformed&) {
    return false;
  }
}

}  // namespace jloupe::tool::jfr_import
