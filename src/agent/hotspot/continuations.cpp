#include "agent/hotspot/continuations.h"

#include "agent/hotspot/flags.h"
#include "agent/hotspot/vm_tables.h"

namespace jloupe::agent {

std::optional<Continuations> Continuations::read(const VmTables& tables) {
  if (!isFlagSet(tables, "VMContinuations") ||
      !(isFlagSet(tables, "UseG1GC") || isFlagSet(tables, "UseParallelGC") ||
        isFlagSet(tables, "UseSerialGC"))) {
    return std::nullopt;
  }
  try {
    Continuations read;
    read.heap_ = loadStatic(tables.field({"Universe::_collectedHeap"}));
    read.is_collecting_ = {
        tables.field({"CollectedHeap::_is_stw_gc_active", "CollectedHeap::_is_gc_active"})};
    read.collections_ = {tables.field({"CollectedHeap::_total_collections"})};
    read.thread_object_ = {tables.field({"JavaThread::_threadObj"})};
    read.instance_size_ = {tables.field({"Klass::_layout_helper"})};
    read.has_narrow_references_ = isFlagSet(tables, "UseCompressedOops");
    read.narrow_base_ =
        loadStatic(tables.field({"CompressedOops::_base", "CompressedOops::_narrow_oop._base"}));
    read.narrow_shift_ = loadStatic<int>(
        tables.field({"CompressedOops::_shift", "CompressedOops::_narrow_oop._shift"}));
    return read;
  } catch (const UnsupportedJvm&) {
    return std::nullopt;  // Such stacks keep their mark.
  }
}

void Continuations::publish(Continuations continuations, const ContinuationFields& fields) {
  continuations.fields_ = fields;
  // The low bits are flags.
  continuations.chunk_header_size_ =
      continuations.instance_size_.of(fields.chunk_class) / kWord * kWord;
  instance.store(new Continuations(continuations), std::memory_order_release);
}

}  // namespace jloupe::agent
