#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace jloupe {

// The values are HotSpot's.
enum class PerfUnit : std::uint8_t { None = 1, Bytes, Ticks, Events, String, Hertz };
enum class PerfVariability : std::uint8_t { Constant = 1, Monotonic, Variable };

// A 64-bit number or a text. Its value is read anew at each call.
struct PerfCounter {
  std::string_view name;
  PerfUnit unit = PerfUnit::None;
  PerfVariability variability = PerfVariability::Variable;
  bool is_text = false;
  bool is_swapped = false;        // Written on a CPU with the other byte order.
  std::string_view bytes;         // Where the value lies.
  std::int64_t header_value = 0;  // Instead, for a figure of the file's header.

  [[nodiscard]] std::int64_t number() const;
  [[nodiscard]] std::string_view text() const { return bytes.substr(0, bytes.find('\0')); }
};

// HotSpot's counters, as in /tmp/hsperfdata_USER/PID. Any bytes will do, and they must outlive
// this view. Over a JVM's own memory it gives current values, of the counters that it had then.
class PerfData {
 public:
  static constexpr std::size_t kLargestSize = 2 << 20;  // HotSpot's own limit.

  enum class State : std::uint8_t {
    Complete,
    Starting,  // HotSpot marks the counters as complete just before it starts Java agents.
    Damaged,   // Or cut short. The counters before that point are listed.
    UnknownVersion,
    NoPerfData,
  };

  explicit PerfData(std::string_view bytes);

  [[nodiscard]] State state() const { return state_; }
  // The JVM ran out of room, and keeps some counters where nobody else sees them.
  [[nodiscard]] bool hasOverflowed() const { return has_overflowed_; }

  // In the order of their names, which are distinct.
  [[nodiscard]] const std::vector<PerfCounter>& counters() const { return counters_; }

  // The header's own figures, under the names that jstat gives them.
  [[nodiscard]] const std::vector<PerfCounter>& headerCounters() const { return header_counters_; }

  [[nodiscard]] const PerfCounter* find(std::string_view name) const;
  [[nodiscard]] std::optional<std::int64_t> number(std::string_view name) const;
  [[nodiscard]] std::optional<std::string_view> text(std::string_view name) const;
  // Of a counter of ticks, whose length depends on the JDK and the system.
  [[nodiscard]] std::optional<std::chrono::nanoseconds> time(std::string_view name) const;
  [[nodiscard]] std::optional<std::chrono::nanoseconds> timeOf(std::int64_t ticks) const;

 private:
  State readCounters(std::string_view bytes);

  std::vector<PerfCounter> counters_;
  std::vector<PerfCounter> header_counters_;
  bool has_overflowed_ = false;
  State state_;
};

}  // namespace jloupe
