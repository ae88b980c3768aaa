#include "tool/import/jfr/format/record.h"

namespace jloupe::tool::jfr_import {
namespace {

std::uint64_t readOne(Cursor& cursor, Encoding encoding, const Type* type, int depth) {
  switch (encoding) {
    case Encoding::Varint:
    case Encoding::Key: return cursor.varint();
    case Encoding::Byte: return cursor.byte();
    case Encoding::Float: cursor.bytes(sizeof(float)); return 0;
    case Encoding::Double: cursor.bytes(sizeof(double)); return 0;
    case Encoding::String: cursor.skipString(); return 0;
    case Encoding::Struct: skipValue(cursor, *type, depth + 1); return 0;
    case Encoding::Unknown: break;
  }
  throw Malformed();
}

std::uint64_t readField(Cursor& cursor, const Field& field, int depth) {
  if (!field.is_array) return readOne(cursor, field.encoding, field.type, depth);
  std::size_t length = cursor.count();
  if (field.encoding == Encoding::Struct && field.type->only_varints) {
    cursor.skipVarints(length * field.type->fields.size());
  } else {
    for (; length > 0; --length) readOne(cursor, field.encoding, field.type, depth);
  }
  return 0;
}

}  // namespace

void skipValue(Cursor& cursor, const Type& type, int depth) {
  if (depth > kDeepestStruct) throw Malformed();
  if (type.encoding != Encoding::Struct) {
    readOne(cursor, type.encoding, &type, depth);
    return;
  }
  if (type.only_varints) return cursor.skipVarints(type.fields.size());
  for (const Field& field : type.fields) readField(cursor, field, depth);
}

Record::Record(const Type& type, Cursor& cursor) : type_(&type), values_(type.fields.size()) {
  Value* value = values_.data();
  for (const Field& field : type.fields) {
    const char* start = cursor.position();
    const std::uint64_t number = type.only_varints ? cursor.varint() : readField(cursor, field, 0);
    *value++ = {number, {start, cursor.position()}};
  }
}

const Field* Record::field(std::string_view name) const {
  const std::size_t index = type_->indexOf(name);
  return index < values_.size() ? &type_->fields[index] : nullptr;
}

}  // namespace jloupe::tool::jfr_import
