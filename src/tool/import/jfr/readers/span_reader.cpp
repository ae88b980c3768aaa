#include "tool/import/jfr/readers/span_reader.h"

#include <fmt/format.h>

#include <algorithm>

namespace jloupe::tool::jfr_import {
namespace {

SpanKind spanKindNamed(std::string_view name) {
  for (const SpanKind kind : kSpanKinds) {
    if (jloupe::nameOf(kind) == name) return kind;
  }
  return SpanKind::Api;
}

// A program's label must not change what jloupe knows of a sample, such as its state.
std::string keyOfSpanLabel(const std::string& key) {
  return std::ranges::count(kBuiltInLabelKeys, key) > 0 ? "span." + key : key;
}

}  // namespace

SpanId SpanReader::spanOf(std::uint64_t recorded_id) {
  if (recorded_id == 0) return kNoSpan;
  const std::optional<Jvm>& jvm = in_.recording().jvm;
  if (jvm) return in_.profile.spans.intern({jvm->pid, jvm->start_millis, recorded_id});
  return in_.profile.spans.intern({0, static_cast<std::uint64_t>(in_.state.id), recorded_id});
}

SpanNameId SpanReader::nameFor(schema::SymbolRef name, schema::SymbolRef kind) {
  const std::pair keys(name.key, kind.key);
  if (const auto known = names_.find(keys); known != names_.end()) return known->second;
  return names_[keys] = in_.profile.spans.internName(in_.constants.text(name),
                                                     spanKindNamed(in_.constants.text(kind)));
}

void SpanReader::read(const schema::Span& event) {
  takes_labels_ = kNoSpan;
  if (event.id == 0) throw Malformed();
  const SpanId parent = spanOf(event.parent);
  const SpanId id = spanOf(event.id);
  Span& span = in_.profile.spans[id];
  if (event.is_drawn) {
    span.is_drawn = true;
    span.drawn_from = boundedInterval(event.drawn_from);
  }
  if (event.is_open && span.state == SpanState::Ended) return;
  span.start = in_.instantOf(event.start_time);
  span.length = in_.lengthOf(event.duration);
  span.parent = parent;
  span.name = nameFor(event.name, event.kind);
  span.thread = in_.threadOf(event.thread);
  span.state = event.is_open ? SpanState::Open : SpanState::Ended;
  span.labels = kNoLabels;
  if (!event.trace_id.empty()) {
    const std::string digits = fmt::format("{:016x}", std::uint64_t{event.id});
    span.labels =
        in_.profile.labels.intern({{kTraceIdLabel, event.trace_id}, {kSpanIdLabel, digits}});
  }
  takes_labels_ = id;
}

void SpanReader::read(const schema::SpanLabel& event) {
  constexpr std::size_t kMostLabels = 64;
  if (takes_labels_ == kNoSpan || spanOf(event.span) != takes_labels_) return;
  LabelSetId& labels = in_.profile.spans[takes_labels_].labels;
  if (in_.profile.labels[labels].size() >= kMostLabels) throw Malformed();
  labels =
      in_.profile.labels.with(labels, keyOfSpanLabel(in_.constants.text(event.key)), event.value);
}

void SpanReader::read(const schema::SampleSpan& event) {
  if (!samples_.follows(event.start_time, event.thread)) return;
  const SpanId span = spanOf(event.span);
  samples_.forEachMade([&](Sample& sample) { sample.span = span; });
}

void SpanReader::read(const schema::SpanHistogram& event) {
  std::vector<std::pair<std::uint32_t, std::uint64_t>> buckets;
  std::uint64_t bucket = 0;
  for (Cursor cursor(event.buckets.bytes); cursor.remaining() > 0;) {
    bucket += checkedAmount(cursor.varint());
    if (bucket >= span_buckets::kCount) throw Malformed();
    const std::uint64_t count = checkedAmount(cursor.varint());
    if (count > 0) buckets.emplace_back(bucket, count);
  }
  SpanCounts& counts = in_.recording().spans.counts[nameFor(event.name, event.kind)];
  for (const auto& [number, count] : buckets) counts.buckets[number] += count;
  counts.longest = std::max(counts.longest, boundedInterval(event.longest));
}

void SpanReader::read(const schema::DroppedSpans& event) {
  SpanTotals& totals = in_.recording().spans;
  (event.is_counted ? totals.incomplete : totals.uncounted)[event.cause] +=
      checkedAmount(event.spans);
}

template <typename Event>
Span SpanReader::intervalOf(const Event& event) {
  return {.start = in_.instantOf(event.start_time),
          .length = in_.lengthOf(event.duration),
          .thread = in_.threadOf(event.thread),
          .state = SpanState::Ended,
          .is_drawn = true};
}

void SpanReader::addInterval(Span span, std::string_view name) {
  span.name = in_.profile.spans.internName(name, SpanKind::Interval);
  SpanCounts& counts = in_.recording().spans.counts[span.name];
  ++counts.buckets[span_buckets::bucketOf(span.length.count())];
  counts.longest = std::max(counts.longest, span.length);
  in_.profile.spans.add(span);
}

void SpanReader::read(const schema::TaggedSpan& event) {
  addInterval(intervalOf(event), event.tag.empty() ? "(no tag)" : std::string_view(event.tag));
}

// The JDK names the method, and its stack ends in the caller. async-profiler's ends in the method.
void SpanReader::read(const schema::MethodTrace& event) {
  if (const std::optional<Record> method = in_.constants.find(event.method)) {
    addInterval(intervalOf(event), in_.namer.nameOf(method, true).shown);
  } else {
    unnamed_calls_.emplace_back(intervalOf(event), stacks_.request(event.stack.key));
  }
}

void SpanReader::resolve(const IdVector<StackId, StackId>& stacks_of_tickets) {
  const Stacks& stacks = in_.profile.stacks;
  for (const auto& [span, ticket] : unnamed_calls_)
    addInterval(span, stacks.nameOf(stacks[stacks_of_tickets[ticket]].back()));
}

}  // namespace jloupe::tool::jfr_import
