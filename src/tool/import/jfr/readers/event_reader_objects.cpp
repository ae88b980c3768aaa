// The events that name a class: allocations, live objects and waits for locks.

#include "tool/import/jfr/readers/event_reader.h"
#include "tool/import/jfr/readers/survivors.h"
#include "tool/profile/java_types.h"

namespace jloupe::tool::jfr_import {
namespace {

// The JDK also records the parking of idle pools, on conditions and queues.
bool isLockClass(std::string_view name) {
  return name.ends_with(".StampedLock") ||
         (name.ends_with("Sync") && !name.ends_with(".CountDownLatch$Sync"));
}

// The bound keeps the sums of a corrupt file from overflowing.
std::uint64_t checkedWeight(std::uint64_t weight) {
  if (weight > std::uint64_t{1} << 50) throw Malformed();
  return weight;
}

}  // namespace

const std::string& EventReader::classOf(const Record& event, std::string_view field) {
  const auto [entry, is_new] = class_names_.try_emplace(event.number(field));
  if (is_new) {
    const std::optional<Record> type = constants_.follow(event, field);
    const std::string name = type ? constants_.text(*type, "name") : "";
    entry->second = name.empty() ? "(unknown class)" : sourceNameOfClass(name);
  }
  return entry->second;
}

// Collapsed stacks count intervals, so a recorder that has none is given a fine one.
EventReader::Destination EventReader::objectDestination(std::string_view event, Unit unit) {
  const auto [entry, is_new] = recording_.sampling.try_emplace(std::string(event));
  Sampling& sampling = entry->second;
  if (is_new) sampling.clock = event;
  const std::uint64_t stated = unit == Unit::Bytes ? sampling.period : sampling.interval.count();
  const std::uint64_t step = unit == Unit::Samples ? 1 : std::max<std::uint64_t>(stated, 1000);
  return {profile_.trackFor(event, unit), unit, step};
}

void EventReader::addObjectSample(const Record& event, const Destination& destination,
                                  const std::string& type, std::uint64_t weight) {
  const std::size_t allocated = event.type().indexOf("allocationTime");
  const bool is_live = allocated < event.type().fields.size();
  Sample sample{.time = chunk_.clock.toInstant(event.number(is_live ? allocated : plan_->time)),
                .stack = stacks_.request(event.number(plan_->stack)),
                .thread = threadOf(event),
                .labels = profile_.labels.with(kNoLabels, kClassLabel, type)};
  setWeight(sample, checkedWeight(weight), destination);
  addSample(destination.track, sample, !is_live && destination.unit == Unit::Bytes);
  last_sample_ = {event.number(plan_->time), event.number(plan_->thread), destination};
}

void EventReader::addObjectCount(std::uint64_t objects) {
  const std::size_t bytes = last_sample_.value().destination.track;
  Sample sample = profile_.tracks[bytes].samples.back();
  sample.weight = sample.intervals = checkedWeight(objects);
  addSample(profile_.trackFor(objectsOf(profile_.tracks[bytes].event), Unit::Events), sample,
            false);
}

void EventReader::readSource(const Record& event) {
  const std::string name = constants_.text(event, "event");
  const std::uint64_t interval = checkedWeight(event.number("interval"));
  const bool is_memory = name == kAllocEvent || name == kLiveEvent;
  Sampling& sampling = recording_.sampling[name] = {.clock = name};
  if (is_memory) {
    sampling.period = interval;
  } else {
    sampling.interval = Duration(interval);
  }
  profile_.trackFor(name, is_memory ? Unit::Bytes : Unit::Nanoseconds);
}

void EventReader::readAllocationSample(const Record& event) {
  addObjectSample(event, objectDestination(kAllocEvent, Unit::Bytes), classOf(event, "objectClass"),
                  event.number(plan_->weight));
}

// One that took a new buffer stands for all of it.
void EventReader::readTlabAllocation(const Record& event) {
  const std::uint64_t size = event.number("allocationSize");
  const std::uint64_t weight = std::max(event.number("tlabSize"), size);
  const std::string_view name = state_.has_allocation_samples ? kTlabEvent : kAllocEvent;
  addObjectSample(event, objectDestination(name, Unit::Bytes), classOf(event, "objectClass"),
                  weight);
  if (size > 0) addObjectCount((weight + size / 2) / size);
}

// async-profiler gives only the object's own size. It is scaled as that profiler scales
// allocations.
void EventReader::readLiveObject(const Record& event) {
  const std::uint64_t size = event.number("allocationSize");
  const bool is_own = recording_.recorder == Recorder::Jloupe;
  const std::uint64_t weight = is_own ? size : std::max(size, state_.settings.allocationInterval());
  addObjectSample(event, objectDestination(kLiveEvent, Unit::Bytes), classOf(event, "objectClass"),
                  weight);
  if (!is_own && size > 0) addObjectCount((weight + size / 2) / size);
}

// Each chunk lists all survivors anew.
void EventReader::readLiveSurvey(const Record& event) {
  markSurvivorsAsReplaced(profile_, state_.id);
  has_final_survey_ = event.number("isFinal") != 0;
  recording_.usage.live_survey = {
      .series = event.number("series"),
      .time = chunk_.clock.toInstant(event.number(plan_->time)),
      .last_collection = chunk_.clock.toInstant(event.number("lastCollection")),
      .young = checkedWeight(event.number("young")),
      .full = checkedWeight(event.number("full")),
      .concurrent = checkedWeight(event.number("concurrent")),
      .other = checkedWeight(event.number("other")),
      .was_forced = event.number("wasForced") != 0,
      .ran_out_of_memory = event.number("outOfMemory") != 0,
      .unexamined_bytes = checkedWeight(event.number("unexamined"))};
}

// A file that has its end has the survivors once more, as profiler.LiveObject.
void EventReader::readSurvivor(const Record& event) {
  last_sample_.reset();
  if (!has_final_survey_ && !gone_survivors_.contains(event.number("id"))) readLiveObject(event);
}

void EventReader::readOldObject(const Record& event) {
  const std::optional<Record> object = constants_.follow(event, "object");
  if (!object) return;
  addObjectSample(event, objectDestination(kOldObjectsEvent, Unit::Samples),
                  classOf(*object, "type"), 1);
}

void EventReader::readLockWait(const Record& event) {
  const bool is_park = event.field("parkedClass") != nullptr;
  const std::string& type = classOf(event, is_park ? "parkedClass" : "monitorClass");
  if (is_park && recording_.recorder == Recorder::Jdk && !isLockClass(type)) return;
  const auto [start, end] = spanOf(event);
  addObjectSample(event, objectDestination(kLockEvent, Unit::Nanoseconds), type,
                  (end - start).count());
  profile_.tracks[last_sample_.value().destination.track].samples.back().duration = end - start;
}

void EventReader::readEstimate(const Record& event) {
  Sample* sample = sampleBefore(event);
  if (sample == nullptr) return;
  const Destination destination = last_sample_.value().destination;
  setWeight(*sample, checkedWeight(event.number(plan_->weight)), destination);
  noteOrigin(destination.track);
  if (destination.unit == Unit::Bytes) addObjectCount(event.number("objects"));
}

}  // namespace jloupe::tool::jfr_import
