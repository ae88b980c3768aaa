#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <map>
#include <string>

#include "common/jfr/chunk.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::jfr_export {

// The constants of one chunk after another. Readers need each id to have one value in a file.
class Pools {
 public:
  explicit Pools(const Profile& profile) : profile_(profile) {}

  void beginChunk();
  std::uint64_t thread(ThreadId id);
  std::uint64_t stack(StackId id);
  std::uint64_t method(std::string_view name, FrameKind kind, std::string_view descriptor = {});
  void writeTo(jfr::Checkpoint& checkpoint) const;

 private:
  struct Pool {
    absl::flat_hash_map<std::string, std::uint64_t> ids;  // By the encoded value.
    jfr::Encoder constants;
  };

  template <typename... Fields>
  std::uint64_t intern(jfr::TypeId type, const Fields&... fields);

  const Profile& profile_;
  std::uint64_t last_id_ = 0;
  std::map<jfr::TypeId, Pool> pools_;
  absl::flat_hash_map<StackId, std::uint64_t> stacks_;
  absl::flat_hash_map<FrameId, std::uint64_t> methods_;
};

}  // namespace jloupe::tool::jfr_export
