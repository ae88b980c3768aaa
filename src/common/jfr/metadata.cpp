#include "common/jfr/metadata.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "common/jfr/encoder.h"

namespace jloupe::jfr {
namespace {

// Metadata is a tree like XML's, whose names and values are indexes into one table of strings.
class Element {
 public:
  Element(std::vector<std::string>& strings, std::string_view name)
      : strings_(strings), name_(indexOf(name)) {}

  [[nodiscard]] Element make(std::string_view name) const { return {strings_, name}; }

  Element& set(std::string_view key, std::string_view value) {
    attributes_.put(indexOf(key), indexOf(value));
    ++attribute_count_;
    return *this;
  }
  Element& set(std::string_view key, TypeId type) {
    return set(key, std::to_string(static_cast<int>(type)));
  }

  Element& add(const Element& child) {
    child.writeTo(children_);
    ++child_count_;
    return *this;
  }

  void annotate(TypeId annotation, std::string_view value = {}) {
    Element element = make("annotation").set("class", annotation);
    if (!value.empty()) element.set(annotation == TypeId::Category ? "value-0" : "value", value);
    add(element);
  }

  void writeTo(Encoder& out) const {
    out.put(name_, attribute_count_, Encoded{attributes_.bytes()}, child_count_,
            Encoded{children_.bytes()});
  }

 private:
  std::size_t indexOf(std::string_view text) {
    const std::size_t index = std::ranges::find(strings_, text) - strings_.begin();
    if (index == strings_.size()) strings_.emplace_back(text);
    return index;
  }

  std::vector<std::string>& strings_;
  std::size_t name_;
  std::size_t attribute_count_ = 0;
  std::size_t child_count_ = 0;
  Encoder attributes_;
  Encoder children_;
};

void addField(Element& type, const FieldDeclaration& field) {
  using enum FieldDeclaration::Unit;
  Element element = type.make("field").set("name", field.name).set("class", field.type);
  using enum FieldDeclaration::Form;
  if (field.form == Constant) element.set("constantPool", "true");
  if (field.form == Array) element.set("dimension", "1");
  if (!field.label.empty()) element.annotate(TypeId::Label, field.label);
  switch (field.unit) {
    case None: break;
    case Ticks: element.annotate(TypeId::Timestamp, "TICKS"); break;
    case EpochMillis: element.annotate(TypeId::Timestamp, "MILLISECONDS_SINCE_EPOCH"); break;
    case TickSpan: element.annotate(TypeId::Timespan, "TICKS"); break;
    case Nanoseconds: element.annotate(TypeId::Timespan, "NANOSECONDS"); break;
    case Bytes: element.annotate(TypeId::DataAmount, "BYTES"); break;
    case Address:
      element.annotate(TypeId::Unsigned);
      element.annotate(TypeId::MemoryAddress);
      break;
  }
  type.add(element);
}

void addType(Element& metadata, const TypeDeclaration& type) {
  using enum TypeDeclaration::Kind;
  Element element = metadata.make("class").set("name", type.name).set("id", type.id);
  switch (type.kind) {
    case Struct: break;
    case Wrapper: element.set("simpleType", "true"); break;
    case UnitAnnotation: element.annotate(TypeId::ContentType); [[fallthrough]];
    case Annotation: element.set("superType", "java.lang.annotation.Annotation"); break;
    case Event:
      element.set("superType", "jdk.jfr.Event").annotate(TypeId::Category, type.category);
      break;
  }
  if (!type.label.empty()) element.annotate(TypeId::Label, type.label);
  for (const FieldDeclaration& field : type.fields) addField(element, field);
  metadata.add(element);
}

}  // namespace

std::string metadataEvent(std::span<const TypeDeclaration> types, std::chrono::seconds utc_offset) {
  std::vector<std::string> strings;
  Element root(strings, "root");
  Element metadata = root.make("metadata");
  for (const TypeDeclaration& type : basicTypes()) addType(metadata, type);
  for (const TypeDeclaration& type : types) addType(metadata, type);
  const std::string offset = std::to_string(std::chrono::milliseconds(utc_offset).count());
  root.add(metadata).add(root.make("region").set("locale", "en_US").set("gmtOffset", offset));

  Encoder body;
  body.put(strings.size());
  for (const std::string& text : strings) body.put(text);
  root.writeTo(body);

  // The JDK skips metadata whose id it has just seen, also in files that were joined.
  const std::uint64_t id = std::hash<std::string_view>()(body.bytes()) >> 1;
  Encoder event;
  const std::size_t begin = event.beginEvent(TypeId::Metadata);
  event.put(Ticks(), Ticks(), id, Encoded{body.bytes()});
  event.endEvent(begin);
  return std::string(event.bytes());
}

}  // namespace jloupe::jfr
