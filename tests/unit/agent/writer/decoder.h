#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

// A strict JFR reader that shares no code with the writer, and knows types only from the file.

namespace jloupe::agent::decoder {

// A constant is replaced by its value, and keeps its id as `number`. Null has neither fields nor
// text.
struct Value {
  std::string type;
  std::int64_t number = 0;
  std::string text;
  bool is_null = false;
  std::vector<std::pair<std::string, std::shared_ptr<Value>>> fields;  // An array's have no names.

  const Value& operator[](const std::string& field) const;
};

struct Chunk {
  std::int64_t start_since_epoch = 0;
  std::int64_t start = 0;
  std::int64_t duration = 0;
  std::map<std::string, std::vector<std::string>> field_names;  // By type.
  std::vector<Value> events;
};

struct Recording {
  std::vector<Chunk> chunks;

  [[nodiscard]] std::vector<Value> events(const std::string& type) const;

  // Per sample, its frames from the leaf: "a/App.run:100 Interpreted".
  [[nodiscard]] std::vector<std::vector<std::string>> stacks() const;
  [[nodiscard]] std::vector<std::string> leafMethods() const;
};

// Throws on any breach of the rules in docs/reference/recording-format.md.
Recording decode(const std::string& bytes);

}  // namespace jloupe::agent::decoder
