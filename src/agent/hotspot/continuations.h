#pragma once

#include <atomic>
#include <optional>

#include "agent/hotspot/layout.h"

// A virtual thread that yields leaves its frames in stack chunks, which are objects in the heap.
// When it runs again, HotSpot thaws them only as it returns to them.

namespace jloupe::agent {

// What only the running JVM's classes can say.
struct ContinuationFields {
  Address continuation_of_thread;
  Address tail_of_continuation;
  Address parent_of_chunk;
  Field<std::int32_t> size;  // In words, as are the next two.
  Field<std::int32_t> sp;
  Field<std::int32_t> bottom;
  bool bottom_counts_from_end;  // JDK 21 has the size of the arguments in its place.
  Address chunk_class;          // A Klass*.
};

// The way from a thread to its frozen frames. All but the set-up is signal-safe.
class Continuations {
 public:
  // Nothing for a JVM with no virtual threads, or whose collector moves objects while threads run.
  static std::optional<Continuations> read(const VmTables& tables);
  // Once per process, when Java runs.
  static void publish(Continuations continuations, const ContinuationFields& fields);
  // Null before that.
  static const Continuations* published() { return instance.load(std::memory_order_acquire); }

  // Nothing during a collection. No object has moved between two calls with the same answer.
  [[nodiscard]] std::optional<std::uint32_t> heapVersion() const {
    const std::uint32_t version = collections_.of(heap_);
    if (is_collecting_.of(heap_) != 0) return std::nullopt;
    return version;
  }

  // The chunk of the innermost frames of the thread that `vm_thread` carries. These give 0 for
  // none.
  [[nodiscard]] Address firstChunk(Address vm_thread) const {
    const Address carrier = peek(thread_object_.of(vm_thread));
    return follow(follow(carrier, fields_.continuation_of_thread), fields_.tail_of_continuation);
  }
  [[nodiscard]] Address nextChunk(Address chunk) const {
    return follow(chunk, fields_.parent_of_chunk);
  }

  // From the stack pointer of its innermost frame to the end of its outermost.
  [[nodiscard]] AddressRange framesOf(Address chunk) const {
    const std::int32_t bottom = fields_.bottom.of(chunk);
    const Address words = fields_.bottom_counts_from_end ? fields_.size.of(chunk) - bottom : bottom;
    const Address start = chunk + chunk_header_size_;
    return {start + fields_.sp.of(chunk) * kWord, start + words * kWord};
  }

 private:
  [[nodiscard]] Address follow(Address object, Address field) const {
    if (object == 0) return 0;
    if (!has_narrow_references_) return peek(object + field);
    const Address narrow = peek<std::uint32_t>(object + field);
    return narrow == 0 ? 0 : narrow_base_ + (narrow << narrow_shift_);
  }

  static inline std::atomic<const Continuations*> instance{nullptr};

  Address heap_ = 0;
  Field<std::uint8_t> is_collecting_;
  Field<std::uint32_t> collections_;
  Field<Address> thread_object_;
  Field<std::int32_t> instance_size_;
  bool has_narrow_references_ = false;
  Address narrow_base_ = 0;
  int narrow_shift_ = 0;
  Address chunk_header_size_ = 0;
  ContinuationFields fields_{};
};

}  // namespace jloupe::agent
