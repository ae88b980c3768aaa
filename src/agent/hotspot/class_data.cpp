#include "agent/hotspot/class_data.h"

#include <bit>
#include <string>

#include "agent/hotspot/flags.h"
#include "agent/hotspot/vm_tables.h"

namespace jloupe::agent {
namespace {

constexpr Address kLengthSize = 4;  // An array and a cached class file start with their length.
constexpr Address kNumberSize = sizeof(std::uint16_t);

std::uint16_t constMethodFlag(const VmTables& tables, const std::string& name) {
  return tables.constant({"ConstMethodFlags::_misc_has_" + name, "ConstMethod::_has_" + name});
}

Address bootstrapField(const VmTables& tables, std::string_view name) {
  const std::optional<Address> entries = tables.findField({"ConstantPool::_bsm_entries"});
  return entries ? *entries + tables.field({name}) : tables.field({"ConstantPool::_operands"});
}

// With no limit, the flag is near the largest unsigned number.
bool limitsMetaspace(const VmTables& tables) {
  const std::optional<VmFlag> limit = findFlag(tables, "MaxMetaspaceSize");
  return limit && loadStatic<std::int64_t>(limit->value) > 0;
}

ClassData::Numbers peekNumbers(Address first, std::size_t count) {
  ClassData::Numbers numbers(count);
  peekBytes(first, numbers.data(), count * kNumberSize);
  return numbers;
}

}  // namespace

ClassData::ClassData(const VmTables& tables, const MethodLayout& method, int jdk_version)
    : method_(method),
      class_size_(tables.sizeOf({"InstanceKlass"})),
      breakpoints_{tables.field({"InstanceKlass::_breakpoints"})},
      bootstrap_offsets_{bootstrapField(tables, "BSMAttributeEntries::_offsets")},
      bootstrap_entries_{bootstrapField(tables, "BSMAttributeEntries::_bootstrap_methods")},
      annotation_flags_(constMethodFlag(tables, "method_annotations") |
                        constMethodFlag(tables, "parameter_annotations") |
                        constMethodFlag(tables, "type_annotations") |
                        constMethodFlag(tables, "default_annotations")),
      has_generic_signature_(constMethodFlag(tables, "generic_signature")),
      has_parameters_(constMethodFlag(tables, "method_parameters")),
      has_checked_exceptions_(constMethodFlag(tables, "checked_exceptions")),
      has_handlers_(constMethodFlag(tables, "exception_table")),
      lets_cached_files_go_stale_(jdk_version < 21),
      is_metaspace_limited_(limitsMetaspace(tables)) {}

// The tables are stacked from the end of the ConstMethod, each with its count last.
ClassData::MethodTables ClassData::tablesOf(Address method) const {
  const Address const_method = method_.const_method.of(method);
  const std::uint16_t flags = method_.const_method_flags.of(const_method);
  const int pointers = std::popcount<std::uint16_t>(flags & annotation_flags_);
  Address end = const_method + (method_.const_method_words.of(const_method) - pointers) * kWord;
  if ((flags & has_generic_signature_) != 0) end -= kNumberSize;
  const auto take = [&](std::uint16_t flag, std::size_t numbers_of_row) -> std::optional<Numbers> {
    if ((flags & flag) == 0) return std::nullopt;
    const std::size_t count = peek<std::uint16_t>(end - kNumberSize) * numbers_of_row;
    end -= (count + 1) * kNumberSize;
    return peekNumbers(end, count);
  };
  MethodTables tables;
  tables.parameters = take(has_parameters_, 2);
  take(has_checked_exceptions_, 1);
  tables.handlers = take(has_handlers_, 4).value_or(Numbers());
  return tables;
}

std::vector<ClassData::Numbers> ClassData::bootstrapMethodsOf(Address method) const {
  const Address offsets = bootstrap_offsets_.of(poolOf(method));
  const Address entries = bootstrap_entries_.of(poolOf(method));
  if (peek<std::int32_t>(offsets) == 0) return {};
  const auto offsetOf = [&](std::size_t index) {
    return peek<std::uint32_t>(offsets + kLengthSize + index * sizeof(std::uint32_t));
  };
  // Where they share an array, the first entry comes right after the offsets.
  const std::uint16_t count = offsets == entries ? offsetOf(0) / 2 : peek<std::int32_t>(offsets);
  std::vector<Numbers> bootstraps;
  for (std::size_t index = 0; index < count; ++index) {
    const Address entry = entries + kLengthSize + offsetOf(index) * kNumberSize;
    Numbers& constants =
        bootstraps.emplace_back(peekNumbers(entry, 2 + peek<std::uint16_t>(entry + kNumberSize)));
    constants.erase(constants.begin() + 1);  // The count of arguments.
  }
  return bootstraps;
}

Address ClassData::poolOf(Address method) const {
  return method_.constants.of(method_.const_method.of(method));
}

bool ClassData::hasBreakpoints(Address method) const {
  return breakpoints_.of(method_.pool_holder.of(poolOf(method))) != 0;
}

Address* ClassData::findCachedFile(Address method, const void* bytes) const {
  const Address holder = method_.pool_holder.of(poolOf(method));
  for (Address field = holder; field < holder + class_size_; field += kWord) {
    if (peek(field) == addressOf(bytes) - kLengthSize) return reinterpret_cast<Address*>(field);
  }
  return nullptr;
}

}  // namespace jloupe::agent
