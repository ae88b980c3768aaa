#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "common/events/schema/schema.h"
#include "common/jfr/chunk.h"
#include "common/jfr/metadata.h"

namespace jloupe::tool {

using namespace std::chrono_literals;
using namespace testing;

// One chunk, made with the code that the agent writes with.
class WrittenChunk {
 public:
  template <typename Event>
  WrittenChunk& add(const Event& event) {
    schema::write(events_, event);
    return *this;
  }

  // Each function that adds a constant returns its key.
  template <typename... Values>
  std::uint64_t constant(jfr::TypeId type, const Values&... values) {
    ++pools_[type].count;
    pools_[type].constants.put(++last_key_, values...);
    return last_key_;
  }
  std::uint64_t symbol(std::string_view text) { return constant(jfr::TypeId::Symbol, text); }
  std::uint64_t thread(std::string_view name) {
    return constant(jfr::TypeId::Thread, name, 7, name, 1, 0);
  }
  std::uint64_t type(std::string_view name) {
    return constant(jfr::TypeId::Class, 0, symbol(name), 0, 0);
  }

  [[nodiscard]] std::string bytes(
      std::span<const jfr::TypeDeclaration> types = schema::declarations()) const {
    jfr::Encoder body;
    body.put(jfr::Encoded{jfr::metadataEvent(types, {})}, jfr::Encoded{events_.bytes()});
    const std::uint64_t checkpoint_at = jfr::ChunkHeader::kSize + body.size();
    jfr::Checkpoint checkpoint;
    checkpoint.addFixedPools();
    for (const auto& [id, pool] : pools_)
      checkpoint.addPool(id, pool.count, {pool.constants.bytes()});
    checkpoint.writeTo(body, {}, 0);
    return encode(jfr::ChunkHeader{.size = jfr::ChunkHeader::kSize + body.size(),
                                   .last_checkpoint = checkpoint_at,
                                   .start_since_epoch = kStart,
                                   .duration = 1s})
        .append(body.bytes());
  }

  static constexpr std::chrono::seconds kStart{1'700'000'000};

 private:
  struct Pool {
    std::size_t count = 0;
    jfr::Encoder constants;
  };

  jfr::Encoder events_;
  std::map<jfr::TypeId, Pool> pools_;
  std::uint64_t last_key_ = 0;
};

// A test whose files are removed at its end.
class WithFiles : public Test {
 protected:
  ~WithFiles() override {
    for (const std::string& path : paths_) unlink(path.c_str());
  }

  // Returns the new file's path.
  std::string save(const std::string& bytes) {
    std::string path = TempDir() + "jloupe-schema-XXXXXX";
    close(mkstemp(path.data()));
    std::ofstream(path) << bytes;
    return paths_.emplace_back(path);
  }

 private:
  std::vector<std::string> paths_;
};

}  // namespace jloupe::tool
