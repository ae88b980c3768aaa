#include "agent/writer/survivor_events.h"

#include "agent/writer/object_events.h"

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

template <typename... Id>
void SurvivorEncoder::putObject(jfr::TypeId type, const LiveObject& object, Id... id) {
  const jfr::Ticks time = object.time - origin_;
  const ConstantId thread = constants_.thread(object.thread);
  events_.putEvent(type, time, thread, stackOfObject(constants_, object),
                   constants_.holder(object.type), object.size, time, id...);
  events_.putEvent(jfr::TypeId::Estimate, time, thread, object.weight,
                   objectsBehind(object.weight, object.size, time));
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
      putObject(jfr::TypeId::Survivor, *object, ids_[object.get()] = ++last_id_);
    }
  }
  for (const auto& [object, id] : gone) events_.putEvent(jfr::TypeId::SurvivorGone, time, id);
  putSurvey(time, *survey, false);
  written_ = survey;
}

void SurvivorEncoder::putFinal(jfr::Ticks time, const Survey& survey) {
  if (!survey) return;
  for (const auto& object : survey->survivors) putObject(jfr::TypeId::LiveObject, *object);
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
  events_.putEvent(jfr::TypeId::LiveSurvey, time, origin_.count(), is_final,
                   survey.last_collection.value_or(origin_) - origin_, young, full, concurrent,
                   other, survey.was_forced, survey.ran_out_of_memory, survey.unexamined_bytes);
}

}  // namespace jloupe::agent
