#include "agent/hotspot/debug_info.h"

#include <algorithm>

#include "agent/hotspot/compressed_stream.h"
#include "agent/hotspot/methods.h"
#include "common/jvm/inlined_code.h"

namespace jloupe::agent {

std::uint16_t countScopes(const VmLayout& vm, Address blob, std::uint32_t offset) {
  std::uint16_t count = 1;
  while (count < kMaxScopes && (offset = scopeAt(vm, blob, offset).caller_offset) != 0) ++count;
  return count;
}

Compiler compilerOf(const CompiledMethodLayout& layout, Address blob) {
  constexpr int kFullyOptimizedTier = 4;
  const int tier = layout.tier.of(blob);
  if (tier == 0 || tier > kFullyOptimizedTier) return Compiler::None;
  if (tier < kFullyOptimizedTier) return Compiler::C1;
  return peek<std::uint8_t>(layout.uses_jvmci) != 0 ? Compiler::Jvmci : Compiler::C2;
}

DebugRecords::DebugRecords(const CompiledMethodLayout& layout, Address blob)
    : layout_(layout), first_(layout.debug_records.of(blob)) {
  const Address end = layout.debug_records_end.of(blob);
  if (end > first_) size_ = (end - first_) / layout.debug_record_size;
}

DebugRecord DebugRecords::operator[](std::size_t index) const {
  if (index >= size_) return {};
  const Address record = first_ + index * layout_.debug_record_size;
  return {layout_.record_pc_offset.of(record),
          static_cast<std::uint32_t>(layout_.record_scope_offset.of(record))};
}

std::size_t DebugRecords::indexAtOrAbove(std::int32_t pc_offset) const {
  std::size_t low = 0;
  for (std::size_t high = size_; low < high;) {
    const std::size_t middle = (low + high) / 2;
    if ((*this)[middle].pc_offset < pc_offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

DebugRecord DebugRecords::atOrAbove(std::int32_t pc_offset) const {
  return (*this)[indexAtOrAbove(pc_offset)];
}

// A scope starts with its caller's offset, its method's index from 1, and its bytecode index
// plus 1.
VmScope scopeAt(const VmLayout& vm, Address blob, std::uint32_t offset) {
  if (offset == 0) return {vm.compiled.method.of(blob), kNoBytecodeIndex, 0};
  CompressedStream stream(vm.compiled.scopes.of(blob) + offset, vm.streams_avoid_zero_bytes);
  const std::uint32_t caller = stream.number();
  const Address method =
      peek(vm.compiled.metadata.of(blob) + (Address{stream.number()} - 1) * kWord);
  return {method, static_cast<std::int32_t>(stream.number() - 1), caller};
}

RecordId recordInlinedCode(RecordTable& records) {
  constexpr std::string_view kSignature = "()V";  // `jfr print` fails without a valid one.
  constexpr RecordKey kKey(RecordKey::Space::Method, 0);
  if (const RecordId known = records.find(kKey); known != RecordId::None) return known;
  const RecordId id =
      records.allocate(sizeof(MethodRecord) + kInlinedCodeFrame.size() + kSignature.size());
  if (id == RecordId::None) return id;
  auto& record = records.at<MethodRecord>(id);
  record.name_length = kInlinedCodeFrame.size();
  record.signature_length = kSignature.size();
  auto* text = reinterpret_cast<char*>(&record + 1);
  std::ranges::copy(kSignature, std::ranges::copy(kInlinedCodeFrame, text).out);
  records.publish(kKey, id);
  return id;
}

RecordId recordScopes(const VmLayout& vm, RecordTable& records, Address blob,
                      const Attribution& place) {
  const std::uint16_t count =
      countScopes(vm, blob, place.scope_offset) + (place.may_be_inlined ? 1 : 0);
  const RecordId id = records.allocate(sizeof(CompiledLocation) + count * sizeof(Scope));
  if (id == RecordId::None || count >= kMaxScopes) return RecordId::None;

  auto& location = records.at<CompiledLocation>(id);
  location.scope_count = count;
  location.by_c1 = compilerOf(vm.compiled, blob) == Compiler::C1;

  std::span scopes(reinterpret_cast<Scope*>(&location + 1), count);
  if (place.may_be_inlined) {
    scopes.front() = {recordInlinedCode(records), kUnknownBytecodeIndex};
    if (scopes.front().method == RecordId::None) return RecordId::None;
    scopes = scopes.subspan(1);
  }
  std::uint32_t offset = place.scope_offset;
  for (Scope& scope : scopes) {
    const VmScope read = scopeAt(vm, blob, offset);
    scope = {recordMethod(vm, records, read.method), read.bytecode_index};
    if (scope.method == RecordId::None) return RecordId::None;
    offset = read.caller_offset;
  }
  if (place.bytecode_index) scopes.front().bytecode_index = *place.bytecode_index;
  const auto& outermost = records.at<MethodRecord>(location.scopes().back().method);
  location.enters_continuation = isOfContinuation(outermost, "enterSpecial");
  return id;
}

RecordId recordCompiledCode(const VmLayout& vm, RecordTable& records, Address blob) {
  const CompiledMethodLayout& layout = vm.compiled;
  const std::int32_t compile_id = layout.compile_id.of(blob);
  constexpr Address kPlaces = 1 << 28;  // A code cache has at most so many words.
  const auto place = static_cast<std::uint32_t>(layout.may_move ? blob / kWord % kPlaces : 0);
  const RecordKey key(RecordKey::Space::Compilation,
                      std::uint64_t{place} << 32 | static_cast<std::uint32_t>(compile_id));
  if (const RecordId known = records.find(key); known != RecordId::None) return known;

  const RecordId method = recordMethod(vm, records, layout.method.of(blob));
  if (method == RecordId::None) return method;
  const Compiler compiler = compilerOf(layout, blob);
  const Address start = vm.blob.code.of(blob);
  const auto offsetOf = [&](const Section& section) {
    return static_cast<std::uint32_t>(section.of(blob) - start);
  };
  return records.add(
      key, CompiledCodeRecord{
               .code = {start, vm.blob.code_end.of(blob)},
               .compile_id = compile_id,
               .method = method,
               .verified_entry = offsetOf(layout.verified_entry),
               .stubs_offset = offsetOf(layout.call_stubs),
               .compiler = compiler,
               .tier = compiler == Compiler::None ? std::uint8_t{0} : layout.tier.of(blob),
               .is_osr = layout.entry_bytecode_index.of(blob) != kNoBytecodeIndex,
               .place = place});
}

}  // namespace jloupe::agent
