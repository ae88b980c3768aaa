#include "agent/control/perf_counters.h"

#include <stdexcept>
#include <string>

#include "agent/jvmti/calls.h"
#include "agent/store/warnings.h"

namespace jloupe::agent {
namespace {

template <typename T>
T* fromPerfClass(JNIEnv* env, T* result) {
  if (env->ExceptionCheck() == JNI_FALSE && result != nullptr) return result;
  env->ExceptionClear();
  throw std::runtime_error(
      "cannot publish the counters: the JDK's Perf class refuses them. A recording has the same "
      "figures: use the option `start`.");
}

}  // namespace

// JNI sees the class whatever the modules export, and opens nothing to the application.
CpuCounters::Places createCpuCounters(const Jvm& jvm, JNIEnv* env) {
  const LocalFrame frame(env);
  const std::string type_name = jvm.version() == 8 ? "sun/misc/Perf" : "jdk/internal/perf/Perf";
  jclass type = fromPerfClass(env, env->FindClass(type_name.c_str()));
  jmethodID get_perf = fromPerfClass(
      env, env->GetStaticMethodID(type, "getPerf", ("()L" + type_name + ";").c_str()));
  jmethodID create_long = fromPerfClass(
      env, env->GetMethodID(type, "createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;"));
  jobject perf = fromPerfClass(env, env->CallStaticObjectMethod(type, get_perf));

  CpuCounters::Places places{};
  for (const CpuAccountRow& row : kCpuAccounts) {
    const std::string name = std::string(kCpuCounterPrefix) + row.name;
    // A tick is a nanosecond on Linux.
    jobject buffer = fromPerfClass(
        env, env->CallObjectMethod(perf, create_long,
                                   fromPerfClass(env, env->NewStringUTF(name.c_str())),
                                   static_cast<jint>(PerfVariability::Monotonic),
                                   static_cast<jint>(PerfUnit::Ticks), jlong{0}));
    places.at(static_cast<std::size_t>(row.account)) =
        static_cast<std::int64_t*>(fromPerfClass(env, env->GetDirectBufferAddress(buffer)));
  }

  const std::string_view memory = jvm.perfMemory().bytes();
  if (addressOf(places.back()) - addressOf(memory.data()) >= memory.size()) {
    tellUser(
        "the JVM has no room for all of the counters, so other processes miss some. Start it with "
        "-XX:PerfDataMemorySize=128k.");
  } else if (jvm.isSet("PerfDisableSharedMem")) {
    tellUser(
        "other processes cannot see the counters, because the JVM has no hsperfdata file. Start it "
        "without -XX:+PerfDisableSharedMem, and with a /tmp that it can write to.");
  }
  return places;
}

}  // namespace jloupe::agent
