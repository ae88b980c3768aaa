#pragma once

#include <cstdint>
#include <future>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tool/export/output.h"
#include "tool/profile/profile.h"

// web/src/data/ reads what this folder writes, and payload.ts there describes it.

namespace jloupe::tool::html {

// The viewer and its data. Each section is gzipped and in base64, so no name can end a tag.
class Page {
 public:
  // Compresses it on another thread, while the next is made.
  void addBytes(std::string name, std::string bytes);
  void addJson(std::string name, const nlohmann::json& value);

  void write(Output& out);

 private:
  std::vector<std::pair<std::string, std::future<std::string>>> sections_;
};

inline void appendVarint(std::string& bytes, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  bytes += static_cast<char>(value);
}

nlohmann::json warningsJson(std::span<const Warning> warnings);

}  // namespace jloupe::tool::html
