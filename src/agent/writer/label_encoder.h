#pragma once

#include "agent/store/record_table.h"
#include "agent/writer/constants.h"

namespace jloupe::agent {

// Turns the label sets of one generation into the constants of one chunk.
class LabelEncoder {
 public:
  // JFR's standard events have fields for two labels. Each member may be None.
  struct Parts {
    ConstantId virtual_thread;
    ConstantId type;    // The label `class`, if the sample's event has a field for it.
    ConstantId others;  // The set of all other labels.
  };

  LabelEncoder(const RecordTable& records, Constants& constants)
      : records_(records), constants_(constants) {}

  Parts encode(RecordId labels, bool has_class_field);
  [[nodiscard]] std::size_t memory() const { return known_.memory(); }

 private:
  const RecordTable& records_;
  Constants& constants_;
  WordMap<Parts> known_;
};

}  // namespace jloupe::agent
