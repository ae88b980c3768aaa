#include "agent/jvm/continuation_fields.h"

#include "agent/jvmti/calls.h"

namespace jloupe::agent {

std::optional<ContinuationFields> findContinuationFields(JNIEnv* env, FindBootClass find_class,
                                                         const MethodLayout& methods) {
  const LocalFrame frame(env);
  const auto checked = [&](auto result) {
    const bool failed = env->ExceptionCheck() == JNI_TRUE;
    env->ExceptionClear();
    return failed ? decltype(result){} : result;
  };
  jclass unsafe_class = checked(find_class(env, "jdk/internal/misc/Unsafe"));
  jclass thread = checked(find_class(env, "java/lang/Thread"));
  jclass continuation = checked(find_class(env, "jdk/internal/vm/Continuation"));
  jclass chunk = checked(find_class(env, "jdk/internal/vm/StackChunk"));
  if (unsafe_class == nullptr || thread == nullptr || continuation == nullptr || chunk == nullptr) {
    return std::nullopt;
  }
  jfieldID instance =
      checked(env->GetStaticFieldID(unsafe_class, "theUnsafe", "Ljdk/internal/misc/Unsafe;"));
  jmethodID offset_of = checked(env->GetMethodID(unsafe_class, "objectFieldOffset",
                                                 "(Ljava/lang/Class;Ljava/lang/String;)J"));
  jmethodID of_chunk = checked(env->GetMethodID(chunk, "<init>", "()V"));
  if (instance == nullptr || offset_of == nullptr || of_chunk == nullptr) return std::nullopt;

  jobject unsafe = env->GetStaticObjectField(unsafe_class, instance);
  bool has_all = true;
  const auto offsetOf = [&](jclass type, const char* field) -> Address {
    jstring name = checked(env->NewStringUTF(field));
    const jlong offset = checked(env->CallLongMethod(unsafe, offset_of, type, name));
    has_all = has_all && offset != 0;
    return offset;
  };
  const bool has_bottom = checked(env->GetFieldID(chunk, "bottom", "I")) != nullptr;
  const Address pool = methods.constants.of(methods.const_method.of(peek(addressOf(of_chunk))));
  const ContinuationFields fields{.continuation_of_thread = offsetOf(thread, "cont"),
                                  .tail_of_continuation = offsetOf(continuation, "tail"),
                                  .parent_of_chunk = offsetOf(chunk, "parent"),
                                  .size = {offsetOf(chunk, "size")},
                                  .sp = {offsetOf(chunk, "sp")},
                                  .bottom = {offsetOf(chunk, has_bottom ? "bottom" : "argsize")},
                                  .bottom_counts_from_end = !has_bottom,
                                  .chunk_class = methods.pool_holder.of(pool)};
  return has_all ? std::optional(fields) : std::nullopt;
}

}  // namespace jloupe::agent
