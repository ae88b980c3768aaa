#include "agent/calls/batch.h"

#include <algorithm>

#include "agent/classfile/class_file.h"
#include "agent/jvmti/calls.h"

namespace jloupe {
namespace {

struct RunningBatch {
  const Batch& batch;
  std::vector<jclass> classes;  // With the last one.
  bool has_failed = false;
  bool was_withdrawn = false;
};

thread_local RunningBatch* running_batch = nullptr;

// The JVM refuses a change of modifiers without throwing an error that a monitor would count.
std::string withOtherModifiers(std::string_view class_file) {
  constexpr std::uint16_t kFinal = 0x10;
  classfile::ClassFile file(class_file);
  file.modifiers ^= kFinal;
  return file.encode();
}

}  // namespace

Batch::Outcome Batch::retransform(jvmtiEnv* jvmti, JNIEnv* env) const {
  const LocalFrame frame(env);
  RunningBatch running{*this, classes};
  running.classes.push_back(env->FindClass(kLastClass.data()));
  env->ExceptionClear();
  running_batch = &running;
  const jvmtiError error =
      jvmti->RetransformClasses(static_cast<jint>(running.classes.size()), running.classes.data());
  running_batch = nullptr;
  return {error, running.was_withdrawn && !running.has_failed};
}

std::optional<std::string> Batch::answer(const ClassFileEvent& event) {
  if (running_batch == nullptr || event.redefined == nullptr) return std::nullopt;
  auto& [batch, all, has_failed, was_withdrawn] = *running_batch;
  const auto found = std::ranges::find_if(
      all, [&](jclass type) { return event.env->IsSameObject(type, event.redefined) == JNI_TRUE; });
  if (found == all.end()) return std::nullopt;
  const bool is_last = found + 1 == all.end();
  try {
    if (!is_last) return batch.change(found - all.begin(), event);
    was_withdrawn = has_failed || !batch.may_commit();
  } catch (const std::exception&) {
    has_failed = true;  // Out of memory.
  }
  return is_last && (was_withdrawn || has_failed) ? withOtherModifiers(event.bytes) : "";
}

}  // namespace jloupe
