#include "tool/import/jfr/format/metadata.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <span>

#include "common/jfr/encoder.h"
#include "tool/import/jfr/format/cursor.h"

namespace jloupe::tool::jfr_import {
namespace {

// Metadata is a tree like XML's, whose text is in a table before it.
struct Element {
  std::string_view name;
  std::vector<std::pair<std::string_view, std::string_view>> attributes;
  std::vector<Element> children;

  std::string_view operator[](std::string_view key) const {
    for (const auto& [attribute, value] : attributes) {
      if (attribute == key) return value;
    }
    return {};
  }
};

constexpr int kDeepestElement = 16;
constexpr std::size_t kLargestMetadata = std::size_t{16} << 20;  // JDK 25's is 0.1 MB.
constexpr std::size_t kLongestName = 256;

Element readElement(Cursor& cursor, std::span<const std::string> strings, int depth) {
  if (depth > kDeepestElement) throw Malformed();
  const auto string = [&]() -> std::string_view {
    const std::uint64_t index = cursor.varint();
    if (index >= strings.size()) throw Malformed();
    return strings[index];
  };
  Element element{string(), {}, {}};
  for (std::size_t left = cursor.count(); left > 0; --left) {
    const std::string_view key = string();
    element.attributes.emplace_back(key, string());
  }
  for (std::size_t left = cursor.count(); left > 0; --left) {
    element.children.push_back(readElement(cursor, strings, depth + 1));
  }
  return element;
}

std::uint64_t parseId(std::string_view text) {
  std::int64_t id = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), id).ec != std::errc{}) {
    throw Malformed();
  }
  return static_cast<std::uint64_t>(id);
}

constexpr std::string_view kBesideAttribute = "besideJloupe";

std::vector<std::string> readStrings(Cursor& cursor) {
  std::vector<std::string> strings;
  for (std::size_t left = cursor.count(); left > 0; --left) strings.push_back(cursor.string());
  return strings;
}

class BesideWriter {
 public:
  std::string encode(const Element& root) && {
    put(root);
    jfr::Encoder out;
    out.put(strings_.size());
    for (const std::string_view text : strings_) out.put(text);
    return std::string(out.bytes()).append(tree_.bytes());
  }

 private:
  void put(const Element& element) {
    const bool is_marked = element.name == "metadata";
    tree_.put(indexOf(element.name), element.attributes.size() + (is_marked ? 1 : 0));
    for (const auto& [key, value] : element.attributes) {
      const bool is_id = key == "class" || (key == "id" && element.name == "class");
      tree_.put(indexOf(key));
      tree_.put(
          indexOf(is_id ? std::to_string(parseId(value) + kIdsOfJloupe) : std::string(value)));
    }
    if (is_marked) tree_.put(indexOf(kBesideAttribute), indexOf("true"));
    tree_.put(element.children.size());
    for (const Element& child : element.children) put(child);
  }

  std::size_t indexOf(std::string_view text) {
    const auto [entry, is_new] = indexes_.try_emplace(std::string(text), strings_.size());
    if (is_new) strings_.push_back(entry->first);
    return entry->second;
  }

  std::map<std::string, std::size_t> indexes_;
  std::vector<std::string_view> strings_;
  jfr::Encoder tree_;
};

// JDK 9 and 10 had the same types under other names.
std::string currentName(std::string_view name) {
  constexpr std::string_view kOldTypes = "com.oracle.jfr.types.";
  constexpr std::string_view kOldEvents = "com.oracle.jdk.";
  name = name.substr(0, kLongestName);
  if (name.starts_with(kOldTypes)) return "jdk.types." + std::string(name.substr(kOldTypes.size()));
  if (name.starts_with(kOldEvents)) return "jdk." + std::string(name.substr(kOldEvents.size()));
  return std::string(name);
}

Encoding encodingOf(const Element& type) {
  const std::string_view name = type["name"];
  if (name == "long" || name == "int" || name == "short" || name == "char") return Encoding::Varint;
  if (name == "boolean" || name == "byte") return Encoding::Byte;
  if (name == "float") return Encoding::Float;
  if (name == "double") return Encoding::Double;
  if (name == "java.lang.String") return Encoding::String;
  // A struct without fields would take no bytes, and so escape the bound on counts.
  const bool has_fields = std::ranges::count(type.children, "field", &Element::name) > 0;
  return has_fields ? Encoding::Struct : Encoding::Unknown;
}

void applyAnnotation(std::string_view kind, std::string_view value, Field& field) {
  if (kind == "jdk.jfr.Unsigned") field.is_unsigned = true;
  if (kind == "jdk.jfr.Percentage") field.unit = FieldUnit::Share;
  if (kind == "jdk.jfr.MemoryAddress") field.unit = FieldUnit::Address;
  if (kind == "jdk.jfr.DataAmount" && value != "BITS") field.unit = FieldUnit::Bytes;
  const bool is_span = kind == "jdk.jfr.Timespan";
  if (!is_span && kind != "jdk.jfr.Timestamp") return;
  field.unit = is_span ? FieldUnit::Timespan : FieldUnit::Timestamp;
  if (value == "TICKS") field.ticks = is_span ? TickUnit::Timespan : TickUnit::Timestamp;
  if (value == "MICROSECONDS") field.nanos_per_unit = 1'000;
  if (value == "MILLISECONDS" || !is_span) field.nanos_per_unit = 1'000'000;
  if (value == "SECONDS") field.nanos_per_unit = 1'000'000'000;
}

Field readField(const Element& element, const Metadata& metadata) {
  Field field{.name = std::string(element["name"].substr(0, kLongestName)),
              .type = metadata.find(parseId(element["class"])),
              .is_array = element["dimension"] == "1"};
  if (field.type == nullptr) return field;
  field.encoding = element["constantPool"] == "true" ? Encoding::Key : field.type->encoding;
  for (const Element& annotation : element.children) {
    if (annotation.name != "annotation") continue;
    const Type* kind = metadata.find(parseId(annotation["class"]));
    if (kind != nullptr) applyAnnotation(kind->name, annotation["value"], field);
  }
  return field;
}

bool isOneVarint(const Field& field) {
  return !field.is_array && (field.encoding == Encoding::Varint || field.encoding == Encoding::Key);
}

}  // namespace

std::size_t Type::indexOf(std::string_view field) const {
  return static_cast<std::size_t>(std::ranges::find(fields, field, &Field::name) - fields.begin());
}

Metadata::Metadata(std::string_view bytes) {
  if (bytes.size() > kLargestMetadata) throw Malformed();
  bytes_ = bytes;
  Cursor cursor(bytes);
  const std::vector<std::string> strings = readStrings(cursor);
  const Element root = readElement(cursor, strings, 0);
  const auto declarations = std::ranges::find(root.children, "metadata", &Element::name);
  if (declarations == root.children.end()) throw Malformed();

  stands_beside_ = !(*declarations)[kBesideAttribute].empty();

  // Fields name their types by id, in any order, so all types come first.
  for (const Element& element : declarations->children) {
    Type& type = types_.emplace_back();
    type.id = parseId(element["id"]);
    type.position = types_.size() - 1;
    type.name = currentName(element["name"]);
    type.encoding = encodingOf(element);
    by_id_[type.id] = &type;
    by_name_[type.name] = &type;
  }
  for (std::size_t i = 0; i < types_.size(); ++i) {
    Type& type = types_[i];
    for (const Element& child : declarations->children[i].children) {
      if (child.name == "field") type.fields.push_back(readField(child, *this));
    }
    type.only_varints =
        type.encoding == Encoding::Struct && std::ranges::all_of(type.fields, isOneVarint);
  }
}

std::string Metadata::bytesForBeside() const {
  Cursor cursor(bytes_);
  const std::vector<std::string> strings = readStrings(cursor);
  return BesideWriter().encode(readElement(cursor, strings, 0));
}

const Type* Metadata::find(std::uint64_t id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

const Type* Metadata::find(std::string_view name) const {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : found->second;
}

}  // namespace jloupe::tool::jfr_import
