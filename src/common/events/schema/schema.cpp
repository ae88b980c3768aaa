#include "common/events/schema/schema.h"

#include <array>

namespace jloupe::schema {
namespace {

using Kind = jfr::TypeDeclaration::Kind;

template <typename... Fields>
constexpr auto declareFields(TypeList<Fields...> /*fields*/) {
  return std::array{jfr::FieldDeclaration{Fields::kName, Fields::kLabel, Fields::kTypeId,
                                          Fields::kForm, Fields::kMeasure}...};
}

template <typename Struct>
constexpr auto kFields = declareFields(FieldsOf<Struct>());

template <typename Struct>
constexpr jfr::TypeDeclaration declare(Kind kind) {
  constexpr Type kType = Struct::kType;
  return {kType.id, kind, kType.name, kType.label, kFields<Struct>, kType.category};
}

template <typename... Parts, typename... Events>
constexpr auto declareAll(TypeList<Parts...> /*parts*/, TypeList<Events...> /*events*/) {
  return std::array{declare<Parts>(Kind::Struct)..., declare<Events>(Kind::Event)...};
}

constexpr auto kDeclarations = declareAll(AllParts(), AllEvents());

}  // namespace

std::span<const jfr::TypeDeclaration> declarations() {
  return kDeclarations;
}

}  // namespace jloupe::schema
