#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "agent/store/record_table.h"
#include "agent/writer/constants.h"

namespace jloupe::agent {

// Turns the label sets of one generation into the constants of one chunk.
class LabelEncoder {
 public:
  // JFR's standard events have fields for two labels. Both are None for a set that lacks them.
  struct Parts {
    ConstantId virtual_thread;
    ConstantId type;  // The label `class`, if the sample's event has a field for it.
    std::vector<std::pair<ConstantId, ConstantId>> others;  // The symbols of keys and values.
  };

  LabelEncoder(const RecordTable& records, Constants& constants)
      : records_(records), constants_(constants) {}

  // The result lasts as long as this encoder.
  const Parts& encode(RecordId labels, bool has_class_field);
  [[nodiscard]] std::size_t memory() const {
    return known_.memory() + parts_.size() * sizeof(Parts);
  }

 private:
  const RecordTable& records_;
  Constants& constants_;
  std::deque<Parts> parts_{1};  // The first is for no labels.
  WordMap<const Parts*> known_;
};

}  // namespace jloupe::agent
