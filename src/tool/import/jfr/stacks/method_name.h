#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <string_view>

#include "tool/import/jfr/format/constants.h"
#include "tool/profile/java_types.h"
#include "tool/profile/naming.h"

namespace jloupe::tool::jfr_import {

struct MethodName {
  std::string_view holder;  // A class, or else a library.
  std::string_view shown;   // With its class, if it is a Java method.
};

// Names the methods of one chunk.
class MethodNamer {
 public:
  MethodNamer(const Constants& constants, Naming naming) : constants_(constants), naming_(naming) {}

  // Valid until the next call.
  MethodName nameOf(const std::optional<Record>& method, bool is_java);

 private:
  std::string_view holderOf(const Record& method, bool is_java);

  const Constants& constants_;
  Naming naming_;
  absl::flat_hash_map<std::pair<std::uint64_t, bool>, std::string> holders_;  // By key and is_java.
  std::string shown_;
};

}  // namespace jloupe::tool::jfr_import
