#pragma once

#include <functional>
#include <tuple>

#include "tool/import/jfr/other/other_reader.h"
#include "tool/import/jfr/readers/call_reader.h"
#include "tool/import/jfr/readers/code_reader.h"
#include "tool/import/jfr/readers/heap_reader.h"
#include "tool/import/jfr/readers/jit/jit_reader.h"
#include "tool/import/jfr/readers/native/native_reader.h"
#include "tool/import/jfr/readers/object_reader.h"
#include "tool/import/jfr/readers/recording_reader.h"
#include "tool/import/jfr/readers/sample_reader.h"
#include "tool/import/jfr/readers/span_reader.h"
#include "tool/import/jfr/readers/usage_reader.h"

namespace jloupe::tool::jfr_import {

// Hands each event of one chunk to the reader of its family.
class EventReaders {
 public:
  using Families = std::tuple<RecordingReader, SampleReader, ObjectReader, UsageReader, HeapReader,
                              CallReader, CodeReader, SpanReader, JitReader, NativeReader>;
  using Handler = std::function<void(const Record&)>;

  // The first pass reads what says how to read the samples, wherever in the chunk it stands.
  enum class Pass : bool { First, Second };

  EventReaders(ChunkContext context, StackResolver& stacks);
  EventReaders(const EventReaders&) = delete;
  EventReaders& operator=(const EventReaders&) = delete;

  // Leaves the profile's stacks alone, so another thread may have them meanwhile. The new samples
  // hold the resolver's tickets in place of stacks.
  void read();
  // Adds the code and the calls, which need the profile's stacks.
  void finish(const IdVector<StackId, StackId>& stacks_of_tickets);

 private:
  // How to read one type of event.
  struct Plan {
    Handler handler{};
    Pass pass = Pass::Second;
    std::uint64_t count = 0;
    std::optional<std::size_t> stack_field{};  // Until an event has a stack trace in it.
    bool has_stacks = false;
    bool is_taken = false;  // By a row of the table.
  };

  Plan makePlan(const Type& type);
  void readOthers();
  void readPass(Pass pass);
  [[nodiscard]] bool hasEvents(const schema::Type& type) const;

  ChunkContext in_;
  SampleBuilder samples_;
  Families families_;
  OtherReader others_;
  std::vector<std::optional<Plan>> plans_;  // By the position of the type, if it has events.
};

}  // namespace jloupe::tool::jfr_import
