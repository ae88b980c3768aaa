#include "tool/import/jfr/other/field_decoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/events/schema/field.h"
#include "tool/import/jfr/stacks/method_name.h"
#include "tool/import/jfr/text_filter.h"
#include "tool/profile/java_types.h"
#include "tool/profile/text.h"

namespace jloupe::tool::jfr_import {
namespace {

constexpr std::size_t kDeepestField = 4;

template <typename Real>
FieldValue finite(Real number) {
  return std::isfinite(number) ? FieldValue(number) : FieldValue();
}

// A narrow integer is stored without its sign.
std::int64_t widened(std::uint64_t stored, const Field& field) {
  const std::string& type = field.type->name;
  if (field.is_unsigned || type == "long") return static_cast<std::int64_t>(stored);
  if (type == "int") return static_cast<std::int32_t>(stored);
  if (type == "short") return static_cast<std::int16_t>(stored);
  return static_cast<std::int64_t>(stored ^ 0x80) - 0x80;
}

// The largest long stands for "for ever", which is no time either.
FieldValue timeValue(std::int64_t number, const Field& field, const TickClock& clock) {
  if (number == INT64_MAX) return {};
  if (field.ticks == TickUnit::Timespan) return std::int64_t{clock.toDuration(number).count()};
  if (field.ticks == TickUnit::Timestamp) {
    return std::int64_t{clock.toInstant(number).time_since_epoch().count()};
  }
  std::int64_t nanoseconds = 0;
  if (__builtin_mul_overflow(number, field.nanos_per_unit, &nanoseconds)) return {};
  return nanoseconds;
}

FieldValue numberValue(const Record& record, std::size_t index, const TickClock& clock) {
  const Field& field = record.type().fields[index];
  if (field.encoding == Encoding::Float) {
    const auto bits = static_cast<std::uint32_t>(Cursor(record.bytes(index)).bigEndian(4));
    return finite(std::bit_cast<float>(bits));
  }
  if (field.encoding == Encoding::Double) {
    return finite(std::bit_cast<double>(Cursor(record.bytes(index)).bigEndian(8)));
  }
  const std::uint64_t stored = record.number(index);
  if (field.type->name == "boolean") return stored != 0;
  if (field.unit == FieldUnit::Address) return stored;
  const std::int64_t number = widened(stored, field);
  if (number == schema::kNotAvailable) return {};
  if (field.unit == FieldUnit::Timespan || field.unit == FieldUnit::Timestamp) {
    return timeValue(number, field, clock);
  }
  return field.is_unsigned && number < 0 ? FieldValue(stored) : FieldValue(number);
}

bool isText(const Field& field) {
  return field.is_array || field.encoding == Encoding::String || field.encoding == Encoding::Key ||
         field.type->name == "char";
}

// Some recorders give an event a field of such a name with a meaning of their own.
std::size_t positionOf(const Type& type, std::string_view name, Encoding encoding, TickUnit ticks) {
  const std::size_t index = type.indexOf(name);
  if (index == type.fields.size()) return index;
  const Field& field = type.fields[index];
  return field.encoding == encoding && field.ticks == ticks && !field.is_array ? index
                                                                               : type.fields.size();
}

}  // namespace

CommonFields::CommonFields(const Type& type)
    : start(type.indexOf(schema::StartTime::kName)),
      duration(positionOf(type, schema::Duration::kName, Encoding::Varint, TickUnit::Timespan)),
      thread(positionOf(type, "sampledThread", Encoding::Key, TickUnit::None)),
      stack(positionOf(type, "stackTrace", Encoding::Key, TickUnit::None)) {
  if (thread == type.fields.size()) {
    thread = positionOf(type, "eventThread", Encoding::Key, TickUnit::None);
  }
}

FieldDecoder::FieldDecoder(const Type& type, const FieldSource& source)
    : type_(type), source_(source) {
  addFields(type, "", {});
}

void FieldDecoder::addFields(const Type& type, const std::string& prefix,
                             std::vector<std::size_t> path) {
  const CommonFields common(type);
  const bool is_event = path.empty();
  path.push_back(0);
  for (std::size_t i = 0; i < type.fields.size() && visited_fields_ < kMostFields; ++i) {
    ++visited_fields_;
    const Field& field = type.fields[i];
    const bool is_common =
        i == common.start || i == common.duration || i == common.thread || i == common.stack;
    // A corrupt type may repeat a name.
    if ((is_event && is_common) || field.encoding == Encoding::Unknown ||
        type.indexOf(field.name) != i) {
      continue;
    }
    path.back() = i;
    const bool is_struct = field.encoding == Encoding::Struct && !field.is_array;
    if (is_struct && path.size() < kDeepestField) {
      addFields(*field.type, prefix + field.name + ".", path);
      continue;
    }
    fields_.push_back({.name = prefix + field.name, .unit = field.unit});
    const bool hides_secrets = hidesSecretsIn(fields_.back().name);
    const bool may_be_secret = hides_secrets && field.type->encoding == Encoding::String;
    columns_.push_back(
        {.path = path,
         .hides_secrets = hides_secrets,
         .text = may_be_secret ? jfrTextOf(type.name, field.name) : JfrText::Harmless});
  }
}

// The types that hold arguments, properties and the environment have no stack traces.
bool FieldDecoder::hidesSecretsIn(std::string_view field) const {
  const bool is_named = source_.events.request.named_keys.contains(labelKeyOfField(field));
  return source_.class_path && (!is_named || CommonFields(type_).stack == type_.fields.size());
}

FieldValue FieldDecoder::valueOf(const Record& event, std::size_t field) {
  return valueAt(event, field, 0);
}

FieldValue FieldDecoder::valueAt(const Record& record, std::size_t field, std::size_t depth) {
  Column& column = columns_[field];
  const std::size_t index = column.path[depth];
  const Field& declared = record.type().fields[index];
  if (depth + 1 < column.path.size()) {
    Cursor cursor(record.bytes(index));
    return valueAt(Record(*declared.type, cursor), field, depth + 1);
  }
  if (!isText(declared)) {
    return declared.encoding == Encoding::Struct ? FieldValue()
                                                 : numberValue(record, index, source_.clock);
  }
  // Whether such a value is secret depends on the name beside it.
  if (column.text == JfrText::PropertyValue || column.text == JfrText::FlagValue) {
    return textValue(record, index, field);
  }
  if (const auto known = column.known.find(record.bytes(index)); known != column.known.end()) {
    return known->second;
  }
  const FieldValue value = textValue(record, index, field);
  column.known.emplace(record.bytes(index), value);
  return value;
}

FieldValue FieldDecoder::textValue(const Record& record, std::size_t index, std::size_t field) {
  const Field& declared = record.type().fields[index];
  std::optional<std::string> text;
  if (declared.is_array) {
    text = fmt::format("({})", formatCount(Cursor(record.bytes(index)).count(), "element"));
  } else if (declared.encoding == Encoding::Varint) {
    std::string character;
    appendCodePoint(character, record.number(index) & 0xffff);
    text = toUtf8(character);
  } else if (declared.type->encoding != Encoding::String) {
    text = nameOfConstant(record, index, field);
  } else if (std::optional<std::string> replacement =
                 replacementFor(record, index, columns_[field].text, source_.constants,
                                source_.class_path.value_or(""))) {
    source_.events.losses[type_.name].hidden.insert(fields_[field].name);
    text = clipped(*replacement, Cursor::kLongestString);
  } else if (StringEncoding{Cursor(record.bytes(index)).byte()} != StringEncoding::Null) {
    text = source_.constants.text(record, index);
  }
  return text ? FieldValue(&*source_.events.texts.insert(*std::move(text)).first) : FieldValue();
}

std::optional<std::string> FieldDecoder::nameOfConstant(const Record& record, std::size_t index,
                                                        std::size_t field) const {
  const Constants& constants = source_.constants;
  const std::optional<Record> constant =
      constants.find(record.type().fields[index].type, record.number(index));
  if (!constant) return std::nullopt;
  const Type& type = constant->type();
  if (type.name == "java.lang.Class") return sourceNameOfClass(constants.text(*constant, "name"));
  if (type.name == "jdk.types.Method") {
    return std::string(MethodNamer(constants, {}).nameOf(constant, true).shown);
  }
  // A thread, a module or a class loader has a name, and an enumeration has one field.
  for (const std::size_t name :
       {type.indexOf("javaName"), type.indexOf("osName"), type.indexOf("name"), std::size_t{0}}) {
    std::string text = constants.text(*constant, name);
    if (text.empty()) continue;
    if (!columns_[field].hides_secrets ||
        jfrTextOf(type.name, type.fields[name].name) == JfrText::Harmless) {
      return text;
    }
    source_.events.losses[type_.name].hidden.insert(fields_[field].name);
    return std::string(kHiddenText);
  }
  // An old object, or a loader without a name, is known by its class.
  const std::optional<Record> own_class = constants.follow(*constant, "type");
  if (!own_class || own_class->type().name != "java.lang.Class") return std::nullopt;
  return sourceNameOfClass(constants.text(*own_class, "name"));
}

}  // namespace jloupe::tool::jfr_import
