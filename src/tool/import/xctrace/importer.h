#pragma once

#include <string_view>
#include <vector>

#include "tool/import/xctrace/contents.h"
#include "tool/import/xctrace/table.h"

namespace jloupe::tool::xctrace {

bool looksLikeExport(std::string_view first_bytes);

// Tables and tables of contents, which may come in any order.
class Exports {
 public:
  // Both throw Failure.
  void read(Input& input, Profile& profile);
  void commit(Profile& profile) &&;

  [[nodiscard]] const std::vector<Contents>& contents() const { return contents_; }

 private:
  std::vector<ProcessTable> tables_;
  std::vector<Contents> contents_;
};

}  // namespace jloupe::tool::xctrace
