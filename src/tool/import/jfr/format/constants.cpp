#include "tool/import/jfr/format/constants.h"

#include "common/events/schema/schema.h"

namespace jloupe::tool::jfr_import {

void forEachConstant(Cursor checkpoint, const Metadata& metadata,
                     absl::FunctionRef<void(const Type&, std::uint64_t, std::string_view)> visit) {
  checkpoint.skipVarints(3);  // Start, duration, and the distance to the previous checkpoint.
  checkpoint.byte();          // Why it was written.
  for (std::size_t pools = checkpoint.count(); pools > 0; --pools) {
    const Type* type = metadata.find(checkpoint.varint());
    if (type == nullptr) throw Malformed();
    for (std::size_t left = checkpoint.count(); left > 0; --left) {
      const std::uint64_t key = checkpoint.varint();
      const char* start = checkpoint.position();
      skipValue(checkpoint, *type);
      visit(*type, key, {start, checkpoint.position()});
    }
  }
  if (checkpoint.remaining() != 0) throw Malformed();
}

// A pool may come many times, and a key too. As in the JDK's reader, the earliest checkpoint wins.
Constants::Constants(const Chunk& chunk, Damage& damage)
    : pools_(chunk.metadata->types().size() + 1) {
  for (const auto declarations : {jfr::basicTypes(), schema::declarations()}) {
    for (const jfr::TypeDeclaration& type : declarations) {
      known_types_[static_cast<std::size_t>(type.id)] = chunk.metadata->find(type.name);
    }
  }
  const auto add = [&](const Type& type, std::uint64_t key, std::string_view value) {
    Pool& pool = pools_[type.position];
    if (pool.positions.add(key).second) pool.values.push_back(value);
  };
  for (const Event& event : chunk.events) {
    if (event.type != nullptr) continue;
    try {
      forEachConstant(chunk.fieldsOf(event), *chunk.metadata, add);
    } catch (const Malformed&) {
      damage.corrupt = true;
    }
  }
}

std::optional<std::string_view> Constants::bytesOf(const Type* type, std::uint64_t key) const {
  const Pool& constants = pool(type);
  const std::uint32_t position = constants.positions.find(key);
  if (position == KeyIndex::kAbsent) return std::nullopt;
  return constants.values[position];
}

std::optional<Record> Constants::find(const Type* pool, std::uint64_t key) const {
  const auto bytes = bytesOf(pool, key);
  if (!bytes || pool->encoding != Encoding::Struct) return std::nullopt;
  Cursor cursor(*bytes);
  return Record(*pool, cursor);
}

std::optional<Record> Constants::follow(const Record& record, std::string_view field) const {
  const Field* reference = record.field(field);
  if (reference == nullptr || reference->encoding != Encoding::Key) return std::nullopt;
  return find(reference->type, record.number(field));
}

std::string Constants::text(const Record& record, std::string_view field,
                            std::size_t longest) const {
  return text(record, record.type().indexOf(field), longest);
}

std::string Constants::text(const Record& record, std::size_t index, std::size_t longest) const {
  if (index >= record.type().fields.size()) return {};
  const Field& source = record.type().fields[index];
  if (source.is_array) return {};
  if (source.encoding == Encoding::Key) return text(source.type, record.number(index), longest);
  return source.encoding == Encoding::String ? decodeString(record.bytes(index), longest) : "";
}

std::string Constants::text(const Type* pool, std::uint64_t key, std::size_t longest) const {
  const auto bytes = bytesOf(pool, key);
  if (!bytes) return {};
  const bool wraps_string = !pool->fields.empty() && !pool->fields[0].is_array &&
                            pool->fields[0].encoding == Encoding::String;
  return pool->encoding == Encoding::String || wraps_string ? decodeString(*bytes, longest) : "";
}

std::string Constants::decodeString(std::string_view bytes, std::size_t longest) const {
  Cursor cursor(bytes);
  if (StringEncoding{cursor.byte()} != StringEncoding::Pooled) return Cursor(bytes).string(longest);
  const auto pooled = bytesOf(poolOf(jfr::TypeId::String), cursor.varint());
  return pooled ? Cursor(*pooled).string(longest) : "";
}

}  // namespace jloupe::tool::jfr_import
