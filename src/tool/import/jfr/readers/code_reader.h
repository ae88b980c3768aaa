#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "tool/import/jfr/format/constants.h"
#include "tool/profile/profile.h"

namespace jloupe::tool::jfr_import {

// The code of one recording, by the agent's ids. Each chunk repeats the code that it samples.
using KnownCode = absl::flat_hash_map<std::uint64_t, CodeId>;

// Reads the machine code of one chunk, in two steps: names can be added to the profile only while
// no other thread resolves stacks.
class CodeReader {
 public:
  CodeReader(const Chunk& chunk, const Constants& constants, Profile& profile, Damage& damage)
      : chunk_(chunk), constants_(constants), profile_(profile), damage_(damage) {}

  // Gives each piece of code its place in the profile.
  void reserve(RecordingId recording, KnownCode& known);
  void fill();

 private:
  struct Reserved {
    const Event* event;
    CodeId code;
  };

  void readCode(const Record& event, Code& code);
  void readBody(const Record& event, Code& code);
  void readSourceFile(const Record& event);
  MethodId methodOf(const Type* pool, std::uint64_t key, bool is_java);

  const Chunk& chunk_;
  const Constants& constants_;
  Profile& profile_;
  Damage& damage_;
  std::vector<Reserved> reserved_;
  absl::flat_hash_map<std::pair<std::uint64_t, bool>, MethodId> methods_;
};

}  // namespace jloupe::tool::jfr_import
