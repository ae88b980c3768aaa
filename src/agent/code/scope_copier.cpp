#include "agent/code/scope_copier.h"

#include "agent/hotspot/debug_info.h"
#include "agent/hotspot/methods.h"
#include "agent/store/word_map.h"

namespace jloupe::agent {
namespace {

// The JVM repeats a scope for each set of live values. Here each place is kept once.
class ScopeCopier {
 public:
  ScopeCopier(const VmLayout& vm, RecordTable& records, Address blob, CodeCopy& copy)
      : vm_(vm), records_(records), blob_(blob), copy_(copy) {}

  std::optional<std::uint32_t> indexOf(std::uint32_t offset, int depth = 0) {
    constexpr int kIndexBits = 23;
    if (const std::uint32_t* known = by_offset_.find(offset)) return *known;
    const VmScope read = scopeAt(vm_, blob_, offset);
    const std::optional<std::uint32_t> method = methodIndexOf(read.method);
    if (!method || depth == kMaxScopes || copy_.scopes.size() + 1 == 1U << kIndexBits)
      return std::nullopt;
    CodeCopy::Scope scope{*method, read.bytecode_index, std::nullopt};
    if (read.caller_offset != 0) {
      scope.caller = indexOf(read.caller_offset, depth + 1);
      if (!scope.caller) return std::nullopt;
    }
    const std::uint64_t place =
        std::uint64_t{static_cast<std::uint32_t>(scope.bytecode_index)} << 2 * kIndexBits |
        std::uint64_t{*method} << kIndexBits | (scope.caller ? *scope.caller + 1 : 0);
    const std::uint32_t* index = by_place_.find(place);
    if (index == nullptr) {
      index = &by_place_.add(place, copy_.scopes.size());
      copy_.scopes.push_back(scope);
    }
    return by_offset_.add(offset, *index);
  }

 private:
  std::optional<std::uint32_t> methodIndexOf(Address method) {
    if (const std::uint32_t* known = methods_.find(method)) return *known;
    const RecordId id = recordMethod(vm_, records_, method);
    if (id == RecordId::None) return std::nullopt;
    copy_.methods.push_back(&records_.at<MethodRecord>(id));
    return methods_.add(method, copy_.methods.size() - 1);
  }

  const VmLayout& vm_;
  RecordTable& records_;
  Address blob_;
  CodeCopy& copy_;
  WordMap<std::uint32_t> methods_;
  WordMap<std::uint32_t> by_offset_;
  WordMap<std::uint32_t> by_place_;
};

}  // namespace

bool copyScopes(const VmLayout& vm, RecordTable& methods, Address blob, CodeCopy& copy) {
  const DebugRecords records(vm.compiled, blob);
  // A record before the code and a few after it are padding.
  constexpr std::size_t kMostPadding = 8;
  if (records.size() > copy.bytes.size() + kMostPadding) return false;
  copy.records.reserve(records.size());
  ScopeCopier scopes(vm, methods, blob, copy);
  for (std::size_t index = 0; index < records.size(); ++index) {
    const DebugRecord record = records[index];
    const auto offset = static_cast<std::uint32_t>(record.pc_offset);
    if (offset > copy.bytes.size()) continue;
    if (!copy.records.empty() && offset < copy.records.back().offset) return false;
    const std::optional<std::uint32_t> scope = scopes.indexOf(record.scope_offset);
    if (!scope) return false;
    copy.records.push_back({offset, *scope});
  }
  return true;
}

}  // namespace jloupe::agent
