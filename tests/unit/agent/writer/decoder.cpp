#include "unit/agent/writer/decoder.h"

#include <stdexcept>
#include <string_view>

namespace jloupe::agent::decoder {
namespace {

void require(bool condition, const char* rule) {
  if (!condition) throw std::runtime_error(rule);
}

struct Cursor {
  std::string_view rest;

  std::string_view take(std::size_t count) {
    require(count <= rest.size(), "a value runs past its end");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }
  std::int64_t fixed(std::size_t width) {
    std::uint64_t value = 0;
    for (const unsigned char byte : take(width)) value = value << 8 | byte;
    return static_cast<std::int64_t>(value);
  }
  std::int64_t varint() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const std::uint64_t byte = fixed(1);
      value |= (shift == 56 ? byte : byte & 0x7f) << shift;
      if (shift == 56 || byte < 0x80) return static_cast<std::int64_t>(value);
    }
  }
  Value string() {
    Value value;
    const std::int64_t encoding = fixed(1);
    require(encoding == 0 || encoding == 3 || encoding == 5, "a string is null, UTF-8 or Latin-1");
    value.is_null = encoding == 0;
    if (!value.is_null) value.text = take(varint());
    return value;
  }
};

using Attributes = std::map<std::string, std::string>;
using ConstantKey = std::pair<std::string, std::int64_t>;

struct Type {
  std::string name;
  std::vector<Attributes> fields;
};

class ChunkDecoder {
 public:
  // `history` has the bytes of the constants of earlier chunks.
  explicit ChunkDecoder(std::map<ConstantKey, std::string_view>& history) : history_(history) {}

  Chunk decode(Cursor& file) {
    Cursor header = file;
    require(header.take(8) == std::string_view("FLR\0\0\2\0\0", 8), "a chunk starts with FLR 2.0");
    bytes_ = file.take(header.fixed(8));
    const std::int64_t last_checkpoint = header.fixed(8);
    readMetadata(eventAt(header.fixed(8), 0));
    chunk_.start_since_epoch = header.fixed(8);
    chunk_.duration = header.fixed(8);
    chunk_.start = header.fixed(8);
    require(header.fixed(8) == 1'000'000'000, "a tick is a nanosecond");
    require(header.fixed(4) == 1, "the state is finished, and integers are compressed");
    readCheckpoints(last_checkpoint);

    std::int64_t type = 0;
    for (Cursor events{bytes_.substr(68)}; !events.rest.empty();) {
      Cursor event{events.take(Cursor(events).varint())};
      event.varint();
      type = event.varint();
      if (type < 2) continue;
      chunk_.events.push_back(readValue(event, types_.at(type), true));
      require(event.rest.empty(), "an event has just the fields of its type");
      require(chunk_.events.back().fields.at(0).first == "startTime", "startTime comes first");
    }
    require(type == 1, "a checkpoint comes last");
    return chunk_;
  }

 private:
  Cursor eventAt(std::int64_t offset, std::int64_t type) {
    Cursor event{bytes_.substr(offset, Cursor{bytes_.substr(offset)}.varint())};
    event.varint();
    require(event.varint() == type, "an offset leads to an event of the right type");
    event.varint();  // Start.
    event.varint();  // Duration.
    return event;
  }

  void readMetadata(Cursor event) {
    event.varint();  // Id.
    std::vector<std::string> strings(event.varint());
    for (std::string& text : strings) text = event.string().text;
    readElement(event, strings, nullptr);
    require(event.rest.empty() && has_region_, "the metadata is whole");
  }

  void readElement(Cursor& event, const std::vector<std::string>& strings, Type* type) {
    const std::string& name = strings.at(event.varint());
    Attributes attributes;
    for (std::int64_t left = event.varint(); left > 0; --left) {
      const std::string& key = strings.at(event.varint());
      attributes[key] = strings.at(event.varint());
    }
    has_region_ |= name == "region";
    if (name == "class") {
      type = &(types_[std::stol(attributes.at("id"))] = {attributes.at("name"), {}});
    } else if (name == "field" && type != nullptr) {
      type->fields.push_back(attributes);
      chunk_.field_names[type->name].push_back(attributes.at("name"));
    }
    for (std::int64_t left = event.varint(); left > 0; --left) readElement(event, strings, type);
  }

  void readCheckpoints(std::int64_t offset) {
    for (std::int64_t to_previous = -1; to_previous != 0; offset += to_previous) {
      Cursor event = eventAt(offset, 1);
      to_previous = event.varint();
      require(to_previous <= 0, "checkpoints lead backwards");
      event.take(1);
      for (std::int64_t pools = event.varint(); pools > 0; --pools) readPool(event);
      require(event.rest.empty(), "a checkpoint has just its pools");
    }
  }

  void readPool(Cursor& event) {
    const Type& type = types_.at(event.varint());
    std::int64_t left = event.varint();
    require(left > 0, "no pool is empty");
    for (bool is_first = true; left > 0; --left, is_first = false) {
      const ConstantKey key(type.name, event.varint());
      std::string_view bytes = event.rest;
      readValue(event, type, false);
      bytes.remove_suffix(event.rest.size());
      require(!is_first || bytes != std::string_view("\3\0", 2),
              "no pool starts with an empty text");
      require(constants_.emplace(key, bytes).second, "a chunk has each constant once");
      require(history_.emplace(key, bytes).first->second == bytes, "an id keeps its value");
    }
  }

  Value readValue(Cursor& cursor, const Type& type, bool resolve) {
    Value value = type.name == "java.lang.String" ? cursor.string() : Value();
    value.type = type.name;
    if (type.name == "long" || type.name == "boolean") value.number = cursor.varint();
    if (type.name == "int") value.number = static_cast<std::int32_t>(cursor.varint());
    for (const Attributes& field : type.fields) {
      value.fields.emplace_back(field.at("name"), readField(cursor, field, resolve));
    }
    return value;
  }

  std::shared_ptr<Value> readField(Cursor& cursor, const Attributes& field, bool resolve) {
    const Type& type = types_.at(std::stol(field.at("class")));
    if (field.contains("constantPool")) {
      const std::int64_t id = cursor.varint();
      return resolve ? constant(type, id) : nullptr;
    }
    if (!field.contains("dimension"))
      return std::make_shared<Value>(readValue(cursor, type, resolve));
    auto array = std::make_shared<Value>();
    for (std::int64_t left = cursor.varint(); left > 0; --left) {
      array->fields.emplace_back("", std::make_shared<Value>(readValue(cursor, type, resolve)));
    }
    return array;
  }

  std::shared_ptr<Value> constant(const Type& type, std::int64_t id) {
    std::shared_ptr<Value>& value = resolved_[{type.name, id}];
    if (value) return value;
    value = std::make_shared<Value>();
    if (const auto found = constants_.find({type.name, id}); found != constants_.end()) {
      Cursor cursor{found->second};
      *value = readValue(cursor, type, true);
      if (value->fields.size() == 1) value->text = value->fields[0].second->text;
    } else {
      require(id == 0, "a chunk has every constant that it uses");
      value->is_null = true;
    }
    value->number = id;
    return value;
  }

  std::map<ConstantKey, std::string_view>& history_;
  std::string_view bytes_;
  Chunk chunk_;
  bool has_region_ = false;
  std::map<std::int64_t, Type> types_;
  std::map<ConstantKey, std::string_view> constants_;
  std::map<ConstantKey, std::shared_ptr<Value>> resolved_;
};

}  // namespace

const Value& Value::operator[](const std::string& field) const {
  for (const auto& [name, value] : fields) {
    if (name == field) return *value;
  }
  throw std::runtime_error(type + " has no field " + field);
}

std::vector<Value> Recording::events(const std::string& type) const {
  std::vector<Value> found;
  for (const Chunk& chunk : chunks) {
    for (const Value& event : chunk.events) {
      if (event.type == type) found.push_back(event);
    }
  }
  return found;
}

std::vector<std::vector<std::string>> Recording::stacks() const {
  std::vector<std::vector<std::string>> stacks;
  for (const Value& sample : events("jdk.ExecutionSample")) {
    stacks.emplace_back();
    for (const auto& item : sample["stackTrace"]["frames"].fields) {
      const Value& frame = *item.second;
      stacks.back().push_back(
          frame["method"]["type"]["name"].text + "." + frame["method"]["name"].text + ":" +
          std::to_string(frame["lineNumber"].number) + " " + frame["type"].text);
    }
  }
  return stacks;
}

std::vector<std::string> Recording::leafMethods() const {
  std::vector<std::string> names;
  for (const Value& sample : events("jdk.ExecutionSample")) {
    names.push_back((*sample["stackTrace"]["frames"].fields.at(0).second)["method"]["name"].text);
  }
  return names;
}

Recording decode(const std::string& bytes) {
  Recording recording;
  std::map<ConstantKey, std::string_view> history;
  for (Cursor file{bytes}; !file.rest.empty();) {
    Chunk chunk = ChunkDecoder(history).decode(file);
    if (!recording.chunks.empty()) {
      const Chunk& previous = recording.chunks.back();
      require(chunk.start > previous.start && chunk.start >= previous.start + previous.duration,
              "a chunk starts after the one before");
    }
    recording.chunks.push_back(std::move(chunk));
  }
  require(!recording.chunks.empty(), "a recording has a chunk");
  return recording;
}

}  // namespace jloupe::agent::decoder
