#include "agent/sources/source_set.h"

#include <algorithm>
#include <stdexcept>

namespace jloupe::agent {

void SourceSet::check(const AgentOptions& options, const Jvm& jvm) {
  for (const SourceKind& kind : sourceKinds()) {
    if (kind.events_in(options)) kind.check(options, jvm);
  }
}

SourceSet::SourceSet(const SourceContext& context)
    : events_(context.options.eventNames()), warnings_(context.warnings) {
  for (const SourceKind& kind : sourceKinds()) {
    SourceContext own = context;
    if (const std::optional<EventNames> events = kind.events_in(context.options)) {
      own.events = *events;
      make(kind, own);
    }
  }
  requireAnyEvent();
  warnOfRefusals();
  main_event_ =
      *std::ranges::find_if(events_, [&](const auto& event) { return !isRefused(event); });
}

void SourceSet::make(const SourceKind& kind, const SourceContext& context) {
  const std::size_t streams_before = context.encoders.streams.size();
  try {
    kind.check(context.options, context.jvm);
    sources_.push_back(kind.make(context));
  } catch (const std::exception& error) {
    context.encoders.streams.resize(streams_before);
    return refuse(context.events, error.what());
  }
  Source& source = *sources_.back();
  context.encoders.all.push_back(&source);
  if (ThreadListener* listener = source.threadListener()) context.threads.addListener(*listener);
}

void SourceSet::attempt(const std::function<void(Source&)>& step) {
  for (const auto& source : sources_) {
    if (!source->events().empty() && isRefused(source->events().front())) continue;
    try {
      step(*source);
    } catch (const std::exception& error) {
      refuse(source->events(), error.what());
      warnOfRefusals();
    }
  }
}

void SourceSet::stop() {
  std::exception_ptr failure;
  for (const auto& source : sources_) {
    try {
      source->stop();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void SourceSet::requireAnyEvent() const {
  const std::scoped_lock lock(mutex_);
  if (refusals_.size() == events_.size()) throw std::runtime_error(refusals_.back().reason);
}

void SourceSet::refuse(const EventNames& events, const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  for (const std::string& event : events) refusals_.push_back({.event = event, .reason = reason});
}

bool SourceSet::isRefused(std::string_view event) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::count(refusals_, event, &Refusal::event) > 0;
}

// Warnings keeps each one once, however often it is added.
void SourceSet::warnOfRefusals() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [event, reason] : refusals_) {
    std::string message = "the recording goes without `" + event + "`: ";
    warnings_.add("event-refused", message.append(reason), event);
  }
}

}  // namespace jloupe::agent
