#include "agent/hotspot/vm_tables.h"

#include <dlfcn.h>

#include <algorithm>
#include <string>

namespace jloupe::agent {
namespace {

[[noreturn]] void refuse(std::string_view name) {
  throw UnsupportedJvm("it does not export " + std::string(name));
}

// One exported array. Its rows' layout is exported beside it, and a row with no name ends it.
class ExportedArray {
 public:
  ExportedArray(void* libjvm, const std::string& array, const std::string& row)
      : libjvm_(libjvm),
        row_(row),
        first_(exported(array)),
        stride_(exported(row + "ArrayStride")) {}

  [[nodiscard]] Address column(const char* name) const { return exported(row_ + name + "Offset"); }

  template <typename Visit>
  void forEachRow(const char* name_column, Visit visit) const {
    const Address name_at = column(name_column);
    for (Address row = first_; loadStatic(row + name_at) != 0; row += stride_) {
      visit(textAt(row + name_at), row);
    }
  }

  static std::string_view textAt(Address cell) {
    return reinterpret_cast<const char*>(loadStatic(cell));
  }

 private:
  [[nodiscard]] Address exported(const std::string& name) const {
    void* symbol = dlsym(libjvm_, ("gHotSpotVM" + name).c_str());
    if (symbol == nullptr) refuse("gHotSpotVM" + name + ", so it is not HotSpot");
    return loadStatic(addressOf(symbol));
  }

  void* libjvm_;
  std::string row_;
  Address first_;
  Address stride_;
};

std::int64_t numberNamed(const std::vector<VmTables::NumberEntry>& entries, VmTables::Names names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(entries, name, &VmTables::NumberEntry::name);
    if (found != entries.end()) return found->value;
  }
  refuse(*names.begin());
}

}  // namespace

VmTables VmTables::exportedBy(void* libjvm) {
  VmTables tables;

  const ExportedArray fields(libjvm, "Structs", "StructEntry");
  const Address name_at = fields.column("FieldName");
  const Address is_static_at = fields.column("IsStatic");
  const Address offset_at = fields.column("Offset");
  const Address address_at = fields.column("Address");
  fields.forEachRow("TypeName", [&](std::string_view type, Address row) {
    const bool is_static = loadStatic<std::int32_t>(row + is_static_at) != 0;
    tables.fields.push_back({type, ExportedArray::textAt(row + name_at),
                             loadStatic(row + (is_static ? address_at : offset_at))});
  });

  const ExportedArray types(libjvm, "Types", "TypeEntry");
  const Address size_at = types.column("Size");
  types.forEachRow("TypeName", [&](std::string_view type, Address row) {
    tables.sizes.push_back({type, loadStatic<std::int64_t>(row + size_at)});
  });

  const ExportedArray constants(libjvm, "IntConstants", "IntConstantEntry");
  const Address value_at = constants.column("Value");
  constants.forEachRow("Name", [&](std::string_view name, Address row) {
    tables.constants.push_back({name, loadStatic<std::int32_t>(row + value_at)});
  });
  return tables;
}

std::optional<Address> VmTables::findField(Names names) const {
  for (const std::string_view full_name : names) {
    const std::size_t split = full_name.rfind("::");
    const std::string_view type = full_name.substr(0, split);
    const std::string_view name = full_name.substr(split + 2);
    for (const FieldEntry& entry : fields) {
      if (entry.name == name && entry.type == type) return entry.place;
    }
  }
  return std::nullopt;
}

Address VmTables::field(Names names) const {
  const std::optional<Address> place = findField(names);
  if (!place) refuse(*names.begin());
  return *place;
}

Address VmTables::sizeOf(Names types) const {
  return numberNamed(sizes, types);
}

std::int64_t VmTables::constant(Names names) const {
  return numberNamed(constants, names);
}

}  // namespace jloupe::agent
