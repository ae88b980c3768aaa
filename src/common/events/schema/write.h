#pragma once

#include "common/events/schema/field.h"
#include "common/events/schema/reflection.h"

namespace jloupe::schema {

// Appends the fields alone, which is how a constant or an element of an array is encoded.
template <typename Struct>
void writeFields(jfr::Encoder& out, const Struct& value) {
  forEachField(value, [&]<typename Member>(const Member& field) {
    if constexpr (std::derived_from<Member, Text>) {
      out.put(std::string_view(field));
    } else if constexpr (std::derived_from<Member, Binary>) {
      out.put(jfr::Binary{field.bytes});
    } else if constexpr (Member::kForm == Form::Array) {
      out.put(field.elements.size());
      for (const auto& element : field.elements) writeFields(out, element);
    } else if constexpr (Member::kForm == Form::Constant) {
      out.put(field.key);
    } else if constexpr (requires { field.ticks; }) {
      out.put(field.ticks);
    } else {
      out.put(field.value);
    }
  });
}

// Appends an event, as in `write(out, Warning{.start_time = now, .code = code})`.
template <typename Event>
void write(jfr::Encoder& out, const Event& event) {
  static_assert(Event::kType.id != TypeId{}, "jloupe only reads this event");
  const std::size_t begin = out.beginEvent(Event::kType.id);
  writeFields(out, event);
  out.endEvent(begin);
}

}  // namespace jloupe::schema
