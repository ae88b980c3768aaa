#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tool/import/input.h"
#include "tool/import/jfr/format/cursor.h"
#include "tool/import/jfr/format/metadata.h"
#include "tool/profile/units.h"

namespace jloupe::tool::jfr_import {

inline constexpr std::string_view kMagic{"FLR\0", 4};
inline constexpr std::size_t kHeaderSize = 68;
inline constexpr std::size_t kLargestChunk = std::size_t{2} << 30;
inline constexpr std::uint64_t kMetadataEvent = 0;
inline constexpr std::uint64_t kCheckpointEvent = 1;

// A chunk's own clock. Results are clamped, so that no later sum overflows on a corrupt file.
struct TickClock {
  Instant start;
  std::uint64_t start_ticks = 0;
  std::uint64_t ticks_per_second = 1;

  [[nodiscard]] Duration toDuration(std::uint64_t ticks) const;
  [[nodiscard]] Instant toInstant(std::uint64_t ticks) const;
  [[nodiscard]] std::uint64_t toTicks(Duration duration) const;
  [[nodiscard]] std::uint64_t toTicks(Instant instant) const;
};

struct Event {
  const Type* type;      // Null for a checkpoint.
  std::uint32_t offset;  // Of the first field.
  std::uint32_t size;
};

// The part of a chunk that can be trusted.
struct Chunk {
  std::string_view bytes;
  std::uint32_t version = 0;
  TickClock clock;
  Duration duration{};
  bool finished = false;
  std::shared_ptr<const Metadata> metadata;
  std::vector<Event> events;  // In file order, with the checkpoints and without the metadata.

  [[nodiscard]] bool has(std::string_view type) const;  // Any event of that type.
  [[nodiscard]] Cursor fieldsOf(const Event& event) const {
    return Cursor(bytes.substr(event.offset, event.size));
  }
};

// What reading had to leave out.
struct Damage {
  bool torn = false;     // A chunk does not end where its header says.
  bool corrupt = false;  // Bytes within a chunk make no sense.
};

// Finds the chunks of an input and the events of each. It takes a header's sizes and offsets as
// hints only: a killed JVM leaves them stale, and a cut file leaves them pointing at nothing.
class ChunkReader {
 public:
  ChunkReader(Input& input, Damage& damage) : input_(input), damage_(damage) {}

  // Valid until the next call, unless the input is held.
  std::optional<Chunk> next();

  struct Outline {
    Instant start;
    std::size_t size = 0;
  };
  // Passes over the next chunk, and looks only at its header.
  std::optional<Outline> skim();
  // Reads nothing but the headers. Empty if the file is packed, or they do not cover it exactly.
  static std::optional<std::vector<Outline>> skimSound(const std::string& path);

 private:
  std::size_t measureChunk();
  std::optional<Chunk> parse(std::string_view bytes);
  bool adoptMetadata(Cursor event);

  Input& input_;
  Damage& damage_;
  std::shared_ptr<const Metadata> metadata_;
};

}  // namespace jloupe::tool::jfr_import
