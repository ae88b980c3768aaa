#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace jloupe::tool {

enum class MethodId : std::uint32_t {};
enum class FrameId : std::uint32_t {};
enum class StackId : std::uint32_t {};
enum class ThreadId : std::uint32_t {};
enum class RecordingId : std::uint32_t {};
enum class CodeId : std::uint32_t {};
enum class LabelSetId : std::uint32_t {};

// A vector that only its own kind of id can index.
template <typename Id, typename Value>
class IdVector {
 public:
  IdVector() = default;
  explicit IdVector(std::size_t size, const Value& value = {}) : values_(size, value) {}

  Id add(Value value) {
    values_.push_back(std::move(value));
    return static_cast<Id>(values_.size() - 1);
  }

  decltype(auto) operator[](Id id) { return values_[static_cast<std::size_t>(id)]; }
  decltype(auto) operator[](Id id) const { return values_[static_cast<std::size_t>(id)]; }

  [[nodiscard]] Id nextId() const { return static_cast<Id>(values_.size()); }
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] auto begin() const { return values_.begin(); }
  [[nodiscard]] auto end() const { return values_.end(); }

 private:
  std::vector<Value> values_;
};

}  // namespace jloupe::tool
