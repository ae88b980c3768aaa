#include "agent/sources/calls/rewriting/batch.h"

#include <algorithm>

#include "agent/classfile/class_file.h"
#include "agent/jvmti/calls.h"

namespace jloupe::agent {
namespace {

struct RunningBatch {
  const Batch& batch;
  std::vector<jclass> classes;  // With the last one.
  bool has_failed = false;
};

thread_local RunningBatch* running_batch = nullptr;

// The JVM refuses a change of modifiers without throwing an error that a monitor would count.
std::string withOtherModifiers(std::string_view class_file) {
  constexpr std::uint16_t kFinal = 0x10;
  classfile::ClassFile file(class_file);
  file.modifiers ^= kFinal;
  return file.encode();
}

std::string emptyClassNamed(std::string_view name) {
  constexpr std::uint32_t kVersionOfJdk8 = 52;
  classfile::ByteWriter no_constants;
  classfile::ByteReader in(no_constants.u2(1).bytes());
  classfile::ConstantPool pool(in);
  const std::uint16_t own = pool.addClass(name);
  const std::uint16_t base = pool.addClass("java/lang/Object");
  classfile::ByteWriter out;
  pool.write(out.u4(classfile::kMagic).u4(kVersionOfJdk8));
  return out.u2(0).u2(own).u2(base).u2(0).u2(0).u2(0).u2(0).bytes();
}

}  // namespace

void Batch::rehearse(jvmtiEnv* jvmti, JNIEnv* env, jclass type,
                     const std::function<void(const ClassFileEvent&)>& visit) {
  Batch batch{.classes = {type}, .may_commit = [] { return false; }};
  batch.change = [&](std::size_t /*index*/, const ClassFileEvent& event) {
    visit(event);
    return emptyClassNamed(event.name);
  };
  (void)batch.retransform(jvmti, env);
}

jvmtiError Batch::retransform(jvmtiEnv* jvmti, JNIEnv* env) const {
  const LocalFrame frame(env);
  RunningBatch running{*this, classes};
  running.classes.push_back(env->FindClass(kLastClass.data()));
  env->ExceptionClear();
  running_batch = &running;
  const jvmtiError error =
      jvmti->RetransformClasses(static_cast<jint>(running.classes.size()), running.classes.data());
  running_batch = nullptr;
  return error;
}

std::optional<std::string> Batch::answer(const ClassFileEvent& event) {
  if (running_batch == nullptr || event.redefined == nullptr) return std::nullopt;
  auto& [batch, all, has_failed] = *running_batch;
  const auto found = std::ranges::find_if(
      all, [&](jclass type) { return event.env->IsSameObject(type, event.redefined) == JNI_TRUE; });
  if (found == all.end()) return std::nullopt;
  const bool is_last = found + 1 == all.end();
  try {
    if (!is_last) return batch.change(found - all.begin(), event);
    if (!has_failed && batch.may_commit()) return "";
  } catch (const std::exception&) {
    has_failed = true;  // Out of memory.
  }
  return is_last ? withOtherModifiers(event.bytes) : "";
}

}  // namespace jloupe::agent
