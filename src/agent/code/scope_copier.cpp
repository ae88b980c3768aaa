#include "agent/code/scope_copier.h"

#include <algorithm>

#include "agent/arch/instructions.h"
#include "agent/arch/slow_instructions.h"
#include "agent/hotspot/debug_info.h"
#include "agent/hotspot/inlining/coarse_code.h"
#include "agent/hotspot/inlining/detailed_code.h"
#include "agent/hotspot/inlining/inner_loop.h"
#include "agent/hotspot/methods.h"
#include "agent/store/word_map.h"

namespace jloupe::agent {
namespace {

// The JVM repeats a scope for each set of live values. Here each place is kept once.
class ScopeCopier {
 public:
  ScopeCopier(const VmLayout& vm, RecordTable& records, Address blob, CodeCopy& copy)
      : vm_(vm), records_(records), blob_(blob), copy_(copy) {}

  std::optional<std::uint32_t> indexOf(const Attribution& place) {
    const std::optional<std::uint32_t> index =
        place.bytecode_index ? copyScope(place.scope_offset, place.bytecode_index, 0)
                             : indexOf(place.scope_offset, 0);
    if (!index || !place.may_be_inlined) return index;
    return intern(recordInlinedCode(records_), kUnknownBytecodeIndex, index);
  }

 private:
  std::optional<std::uint32_t> indexOf(std::uint32_t offset, int depth) {
    if (const std::uint32_t* known = by_offset_.find(offset)) return *known;
    const std::optional<std::uint32_t> index = copyScope(offset, std::nullopt, depth);
    if (index) by_offset_.add(offset, *index);
    return index;
  }

  std::optional<std::uint32_t> copyScope(std::uint32_t offset,
                                         std::optional<std::int32_t> bytecode_index, int depth) {
    if (depth == kMaxScopes) return std::nullopt;
    const VmScope read = scopeAt(vm_, blob_, offset);
    const RecordId method = recordOf(read.method);
    std::optional<std::uint32_t> caller;
    if (method != RecordId::None && read.caller_offset != 0) {
      caller = indexOf(read.caller_offset, depth + 1);
      if (!caller) return std::nullopt;
    }
    return intern(method, bytecode_index.value_or(read.bytecode_index), caller);
  }

  RecordId recordOf(Address method) {
    if (const RecordId* known = method_records_.find(method)) return *known;
    return method_records_.add(method, recordMethod(vm_, records_, method));
  }

  std::optional<std::uint32_t> intern(RecordId record, std::int32_t bytecode_index,
                                      std::optional<std::uint32_t> caller) {
    constexpr int kIndexBits = 23;
    if (record == RecordId::None || copy_.scopes.size() + 1 == 1U << kIndexBits) {
      return std::nullopt;
    }
    const std::uint32_t method = methodIndexOf(record);
    const std::uint64_t place = std::uint64_t{static_cast<std::uint32_t>(bytecode_index)}
                                    << 2 * kIndexBits |
                                std::uint64_t{method} << kIndexBits | (caller ? *caller + 1 : 0);
    if (const std::uint32_t* known = by_place_.find(place)) return *known;
    copy_.scopes.push_back({.method = method, .bytecode_index = bytecode_index, .caller = caller});
    return by_place_.add(place, copy_.scopes.size() - 1);
  }

  std::uint32_t methodIndexOf(RecordId record) {
    const auto key = static_cast<std::uint64_t>(record);
    if (const std::uint32_t* known = methods_.find(key)) return *known;
    copy_.methods.push_back(&records_.at<MethodRecord>(record));
    return methods_.add(key, copy_.methods.size() - 1);
  }

  const VmLayout& vm_;
  RecordTable& records_;
  Address blob_;
  CodeCopy& copy_;
  WordMap<RecordId> method_records_;
  WordMap<std::uint32_t> methods_;
  WordMap<std::uint32_t> by_offset_;
  WordMap<std::uint32_t> by_place_;
};

// Cuts the code into stretches, each of which has one attribution.
class Stretches {
 public:
  struct Stretch {
    std::int32_t end;
    Attribution place;
  };

  Stretches(const VmLayout& vm, const CodeCache& cache, RecordTable& table, Address blob)
      : vm_(vm), cache_(cache), table_(table), blob_(blob), code_(vm.blob.code.of(blob)) {}

  void extendTo(std::int32_t end, const Attribution& place) {
    if (end > reached()) all_.push_back({end, place});
  }

  // Of the code before a safepoint, the record describes only a call that ends there.
  void addCoarse(DebugRecord record) {
    extendTo(std::min<std::int32_t>(vm_.blob.frame_complete_offset.of(blob_), record.pc_offset),
             {});
    const Attribution between = attributeCoarseCode(vm_, cache_, table_, blob_, reached());
    const Address last = arch::instructionBefore(code_ + reached(), code_ + record.pc_offset);
    if (record.scope_offset == 0 || arch::instructionAt(last).flow != arch::Flow::Call) {
      return extendTo(record.pc_offset, between);
    }
    extendTo(static_cast<std::int32_t>(last - code_), between);
    extendTo(record.pc_offset, {.scope_offset = record.scope_offset});
  }

  // Only C2 and Graal leave instructions without a record.
  void addDetailed(DebugRecord record, bool is_optimized) {
    const Attribution recorded{.scope_offset = record.scope_offset};
    std::int32_t at = std::max<std::int32_t>(reached(), vm_.blob.frame_complete_offset.of(blob_));
    while (is_optimized && at < record.pc_offset) {
      const auto end = static_cast<std::int32_t>(at + arch::instructionAt(code_ + at).length);
      if (end == at || end > record.pc_offset) break;
      const bool is_slow = arch::slowOperationAt(code_ + at) != arch::SlowOperation::None;
      const Attribution place =
          confineToLoop(code_ + at, is_slow ? attributeInstruction(vm_, blob_, at) : recorded);
      if (place != recorded) {
        extendTo(at, recorded);
        extendTo(end, place);
      }
      at = end;
    }
    extendTo(record.pc_offset, recorded);
  }

  [[nodiscard]] std::int32_t reached() const { return all_.empty() ? 0 : all_.back().end; }
  [[nodiscard]] const std::vector<Stretch>& all() const { return all_; }

 private:
  // For rising addresses.
  Attribution confineToLoop(Address pc, const Attribution& place) {
    if (pc > searched_until_) {
      searched_until_ = endOfStraightCode(pc, vm_.compiled.call_stubs.of(blob_));
      loop_ = InnerLoop::endingAt(vm_, blob_, searched_until_);
    }
    return loop_ ? loop_->confine(pc, place) : place;
  }

  const VmLayout& vm_;
  const CodeCache& cache_;
  RecordTable& table_;
  Address blob_;
  Address code_;
  std::vector<Stretch> all_;
  Address searched_until_ = 0;
  std::optional<InnerLoop> loop_;
};

}  // namespace

bool copyScopes(const VmLayout& vm, const CodeCache& cache, RecordTable& methods, Address blob,
                CodeCopy& copy) {
  const DebugRecords records(vm.compiled, blob);
  // A record before the code and a few after it are padding.
  constexpr std::size_t kMostPadding = 8;
  if (records.size() > copy.bytes.size() + kMostPadding) return false;
  const auto size = static_cast<std::int32_t>(copy.bytes.size());
  const bool is_coarse = isCoarse(vm, blob);
  const Compiler compiler = compilerOf(vm.compiled, blob);
  Stretches stretches(vm, cache, methods, blob);
  for (std::size_t index = 0; index < records.size(); ++index) {
    const DebugRecord record = records[index];
    if (record.pc_offset < 0 || record.pc_offset > size) continue;
    if (record.pc_offset < stretches.reached()) return false;
    if (is_coarse) {
      stretches.addCoarse(record);
    } else {
      stretches.addDetailed(record, compiler == Compiler::C2 || compiler == Compiler::Jvmci);
    }
  }
  if (is_coarse) stretches.addCoarse({.pc_offset = size});

  copy.records.reserve(stretches.all().size());
  ScopeCopier scopes(vm, methods, blob, copy);
  for (const auto& [end, place] : stretches.all()) {
    const std::optional<std::uint32_t> scope = scopes.indexOf(place);
    if (!scope) return false;
    copy.records.push_back({static_cast<std::uint32_t>(end), *scope});
  }
  return true;
}

}  // namespace jloupe::agent
