#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

// Finds the members of a struct of the schema, so that no list has to repeat them.

namespace jloupe::schema {

// Converts to any Field.
struct AnyField {
  template <typename Member>
    requires requires { Member::kName; }
  operator Member() const;
};

// The number of members is the largest number of initializers that the struct takes.
template <typename Struct, typename... Initializers>
constexpr std::size_t countFields() {
  if constexpr (requires { Struct{Initializers()..., AnyField()}; }) {
    return countFields<Struct, Initializers..., AnyField>();
  } else {
    return sizeof...(Initializers);
  }
}

// Calls `visit` once, with all members in their order. A member that is no Field does not compile.
template <typename Struct, typename Visit>
auto withFields(Struct& value, Visit visit) {
  constexpr std::size_t kCount = countFields<std::remove_const_t<Struct>>();
  static_assert(kCount >= 1 && kCount <= 20);
#define JLOUPE_WITH_FIELDS(count, ...) \
  if constexpr (kCount == (count)) {   \
    auto& [__VA_ARGS__] = value;       \
    return visit(__VA_ARGS__);         \
  }
  JLOUPE_WITH_FIELDS(1, a)
  JLOUPE_WITH_FIELDS(2, a, b)
  JLOUPE_WITH_FIELDS(3, a, b, c)
  JLOUPE_WITH_FIELDS(4, a, b, c, d)
  JLOUPE_WITH_FIELDS(5, a, b, c, d, e)
  JLOUPE_WITH_FIELDS(6, a, b, c, d, e, f)
  JLOUPE_WITH_FIELDS(7, a, b, c, d, e, f, g)
  JLOUPE_WITH_FIELDS(8, a, b, c, d, e, f, g, h)
  JLOUPE_WITH_FIELDS(9, a, b, c, d, e, f, g, h, i)
  JLOUPE_WITH_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  JLOUPE_WITH_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  JLOUPE_WITH_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  JLOUPE_WITH_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  JLOUPE_WITH_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  JLOUPE_WITH_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  JLOUPE_WITH_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  JLOUPE_WITH_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  JLOUPE_WITH_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  JLOUPE_WITH_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  JLOUPE_WITH_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
#undef JLOUPE_WITH_FIELDS
}

template <typename Struct, typename Visit>
void forEachField(Struct& value, Visit visit) {
  withFields(value, [&](auto&... fields) { (visit(fields), ...); });
}

template <typename... Types>
struct TypeList {};

struct ListTypes {
  template <typename... Fields>
  TypeList<Fields...> operator()(const Fields&... /*fields*/) const {
    return {};
  }
};

// The types of a struct's members, as a TypeList.
template <typename Struct>
using FieldsOf = decltype(withFields(std::declval<Struct&>(), ListTypes()));

}  // namespace jloupe::schema
