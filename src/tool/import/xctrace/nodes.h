#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// The elements of a table. One that has an `id` stands for each later one with that `ref`.

namespace jloupe::tool::xctrace {

enum class Tag : std::uint8_t {
  Other,
  Schema,
  Row,
  Time,
  Thread,
  Tid,
  Process,
  Pid,
  State,
  Weight,
  Cycles,
  Trigger,
  Counters,
  Backtrace,
  Addresses,
  Frame,
  Binary,
};

inline Tag tagOf(std::string_view name) {
  using enum Tag;
  // The most frequent first.
  constexpr std::pair<std::string_view, Tag> kTags[] = {{"frame", Frame},
                                                        {"binary", Binary},
                                                        {"row", Row},
                                                        {"sample-time", Time},
                                                        {"thread", Thread},
                                                        {"process", Process},
                                                        {"core", Other},
                                                        {"thread-state", State},
                                                        {"weight", Weight},
                                                        {"backtrace", Backtrace},
                                                        {"cycle-weight", Cycles},
                                                        {"tagged-backtrace", Backtrace},
                                                        {"pmc-events", Counters},
                                                        {"text-addresses", Addresses},
                                                        {"pmc-event", Trigger},
                                                        {"tid", Tid},
                                                        {"pid", Pid},
                                                        {"schema", Schema}};
  for (const auto& [text, tag] : kTags) {
    if (name == text) return tag;
  }
  return Other;
}

// For each id, the element's value: a number, or an index.
class Nodes {
 public:
  void put(std::uint64_t id, Tag tag, std::uint64_t value) {
    // xctrace counts from 1. Only an edited file has wide gaps.
    constexpr std::uint64_t kSlack = 1024;
    if (id >= 4 * ++count_ + kSlack) {
      scattered_[id] = {value, tag};
      return;
    }
    if (id >= dense_.size()) dense_.resize(2 * id + 1);
    dense_[id] = {value, tag};
  }

  [[nodiscard]] std::optional<std::uint64_t> find(std::uint64_t id, Tag tag) const {
    if (id < dense_.size() && dense_[id].tag == tag) return dense_[id].value;
    const auto found = scattered_.find(id);
    if (found == scattered_.end() || found->second.tag != tag) return std::nullopt;
    return found->second.value;
  }

 private:
  struct Node {
    std::uint64_t value = 0;
    Tag tag = Tag::Other;
  };

  std::uint64_t count_ = 0;
  std::vector<Node> dense_;
  absl::flat_hash_map<std::uint64_t, Node> scattered_;
};

}  // namespace jloupe::tool::xctrace
