#include "agent/writer/survivor_events.h"

#include "agent/writer/object_events.h"
#include "common/events/schema/object_events.h"
#include "common/events/schema/sample_events.h"

namespace jloupe::agent {
namespace {

jfr::FrameType frameTypeOf(KeptFrame::Kind kind) {
  switch (kind) {
    case KeptFrame::Kind::Interpreted: return jfr::FrameType::Interpreted;
    case KeptFrame::Kind::C1: return jfr::FrameType::C1;
    case KeptFrame::Kind::Inlined: return jfr::FrameType::Inlined;
    case KeptFrame::Kind::Compiled: break;
  }
  return jfr::FrameType::Compiled;
}

ConstantId stackOfObject(Constants& constants, const LiveObject& object) {
  constexpr int kUnknown = 0;
  jfr::Encoder frames;
  for (const auto& [method, line, kind] : object.frames) {
    frames.put(
        constants.method({method->holder, method->name, method->descriptor, method->modifiers}),
        line, kUnknown, frameTypeOf(kind));
  }
  if (object.mark) {
    frames.put(constants.method({"", nameOf(*object.mark), "()V", kNativeModifier}), kUnknown,
               kUnknown, jfr::FrameType::Native);
  }
  return constants.stack(object.mark == Mark::Truncated || object.mark == Mark::FrozenFrames,
                         object.frames.size() + (object.mark ? 1 : 0), {frames.bytes()});
}

}  // namespace

template <typename Event>
void SurvivorEncoder::putObject(const LiveObject& object, Event event) {
  const jfr::Ticks time = object.time - origin_;
  const ConstantId thread = constants_.thread(object.thread);
  event.start_time = time;
  event.thread = thread;
  event.stack = stackOfObject(constants_, object);
  event.object_class = constants_.holder(object.type);
  event.allocation_size = object.size;
  event.allocation_time = time;
  schema::write(events_, event);
  schema::write(events_,
                schema::Estimate{.start_time = time,
                                 .thread = thread,
                                 .weight = object.weight,
                                 .objects = objectsBehind(object.weight, object.size, time)});
}

void SurvivorEncoder::beginChunk(jfr::Ticks time, const Survey& survey) {
  ids_.clear();
  written_.reset();
  putChanges(time, survey);
}

void SurvivorEncoder::putChanges(jfr::Ticks time, const Survey& survey) {
  if (!survey || survey == written_) return;
  std::unordered_map<const LiveObject*, std::uint64_t> gone = std::exchange(ids_, {});
  for (const auto& object : survey->survivors) {
    if (auto known = gone.extract(object.get())) {
      ids_.insert(std::move(known));
    } else {
      ids_[object.get()] = ++last_id_;
      putObject(*object, schema::Survivor{.id = last_id_});
    }
  }
  for (const auto& [object, id] : gone)
    schema::write(events_, schema::SurvivorGone{.start_time = time, .id = id});
  putSurvey(time, *survey, false);
  written_ = survey;
}

void SurvivorEncoder::putFinal(jfr::Ticks time, const Survey& survey) {
  if (!survey) return;
  for (const auto& object : survey->survivors) putObject(*object, schema::LiveObject{});
  putSurvey(time, *survey, true);
  ids_ = {};
  written_.reset();
}

bool SurvivorEncoder::isUrgent(const LiveSurvey* survey) const {
  if (survey == nullptr || !written_) return survey != nullptr;
  const auto ofOldObjects = [](const CollectionCounts& counts) {
    return counts.full + counts.concurrent + counts.other;
  };
  return ofOldObjects(survey->collections) != ofOldObjects(written_->collections);
}

void SurvivorEncoder::putSurvey(jfr::Ticks time, const LiveSurvey& survey, bool is_final) {
  count_ = survey.survivors.size();
  const auto& [young, full, concurrent, other] = survey.collections;
  schema::write(events_, schema::LiveSurvey{
                             .start_time = time,
                             .series = origin_.count(),
                             .is_final = is_final,
                             .last_collection = survey.last_collection.value_or(origin_) - origin_,
                             .young = young,
                             .full = full,
                             .concurrent = concurrent,
                             .other = other,
                             .was_forced = survey.was_forced,
                             .out_of_memory = survey.ran_out_of_memory,
                             .unexamined = survey.unexamined_bytes});
}

}  // namespace jloupe::agent
