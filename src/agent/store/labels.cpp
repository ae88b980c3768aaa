#include "agent/store/labels.h"

#include <algorithm>
#include <functional>

namespace jloupe::agent {
namespace {

RecordId internLabel(RecordTable& records, const Label& label, RecordId rest) {
  const std::hash<std::string_view> hashOf;
  const std::uint64_t hash = (hashOf(label.key) * 31 + hashOf(label.value)) * 31 + label.number +
                             (static_cast<std::uint64_t>(rest) << 24);
  const RecordKey key(RecordKey::Space::Label, hash & ((std::uint64_t{1} << 60) - 1));
  if (const RecordId id = records.find(key); id != RecordId::None) {
    const auto& known = records.at<LabelRecord>(id);
    if (known.rest == rest && known.number == label.number && known.key() == label.key &&
        known.value() == label.value) {
      return id;
    }
  }
  const RecordId id = records.allocate(sizeof(LabelRecord) + label.key.size() + label.value.size());
  if (id == RecordId::None) return id;
  LabelRecord& record = records.at<LabelRecord>(id) = {.number = label.number,
                                                       .key_length = label.key.size(),
                                                       .value_length = label.value.size(),
                                                       .rest = rest};
  char* text = reinterpret_cast<char*>(&record + 1);
  std::ranges::copy(label.value, std::ranges::copy(label.key, text).out);
  records.publish(key, id);
  return id;
}

}  // namespace

RecordId internLabels(RecordTable& records, std::span<const Label> labels) {
  RecordId set = RecordId::None;
  for (const Label& label : labels) {
    set = internLabel(records, label, set);
    if (set == RecordId::None) break;
  }
  return set;
}

}  // namespace jloupe::agent
