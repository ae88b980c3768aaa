// `jloupe record` loads the agent with -Xrun, because it cannot know the flags of the JVMs that its
// command will start, and HotSpot exits if it is to write a class archive with -agentpath.
//
// HotSpot asks an -Xrun library for JVM_OnLoad. If there is none, it calls Agent_OnLoad, just as
// for -agentpath. So this library has a JVM_OnLoad only in a JVM that writes an archive. That
// function is called too early for JVMTI, and starts the recording before `main`, as an attach
// would.

#include <dlfcn.h>
#include <jvmti.h>

#include <atomic>
#include <string>

#include "agent/control/first_copy.h"
#include "agent/hotspot/vm_tables.h"
#include "agent/jvm/class_archive.h"
#include "agent/jvm/quiet_jvmti.h"
#include "agent/store/warnings.h"

namespace jloupe::agent {
namespace {

using OnLoad = jint(JNICALL*)(JavaVM*, char*, void*);

// Whoever has started a JVM calls GetStaticMethodID to find its `main`.
struct LateStart {
  JavaVM* vm;
  VmTables tables;
  std::string options;
  JNINativeInterface_* functions;
  decltype(JNINativeInterface_::GetStaticMethodID) get_static_method;
  std::atomic<bool> has_begun{false};
};

LateStart* late_start = nullptr;  // Never freed.

// Throws UnsupportedJvm.
VmTables tablesOfJvm() {
  void* libjvm = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
  if (libjvm == nullptr) throw UnsupportedJvm("it is not in libjvm.so");
  return VmTables::exportedBy(libjvm);
}

bool hasJvmti(const LateStart& start) {
  void* jvmti = nullptr;
  if (getJvmtiQuietly(start.vm, start.tables, false, &jvmti) != JNI_OK) return false;
  static_cast<jvmtiEnv*>(jvmti)->DisposeEnvironment();
  return true;
}

jmethodID JNICALL startAndGetStaticMethod(JNIEnv* env, jclass type, const char* name,
                                          const char* descriptor) {
  LateStart& start = *late_start;
  if (!start.has_begun && hasJvmti(start) && !start.has_begun.exchange(true)) {
    if (start.functions->GetStaticMethodID == startAndGetStaticMethod) {
      start.functions->GetStaticMethodID = start.get_static_method;
    }
    constexpr jint kLocalReferences = 16;
    if (env->PushLocalFrame(kLocalReferences) == JNI_OK) {
      firstCopy().serve(start.vm, env, start.options.c_str());
      env->PopLocalFrame(nullptr);
    }
    env->ExceptionClear();
  }
  return start.get_static_method(env, type, name, descriptor);
}

// An error from here would end the JVM.
jint JNICALL startBeforeMain(JavaVM* vm, char* options, void* /*reserved*/) noexcept {
  try {
    JNIEnv* env = nullptr;
    VmTables tables = tablesOfJvm();
    if (archivingOf(jvmOptionsIn(tables)) == Archiving::Only) {
      tellUser("this JVM only writes a class archive, and runs no program to record.");
    } else if (late_start == nullptr &&
               vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_6) == JNI_OK) {
      // HotSpot's table is writable: JVMTI's SetJNIFunctionTable changes it in place too.
      auto* functions = const_cast<JNINativeInterface_*>(env->functions);
      late_start = new LateStart{vm, std::move(tables), options == nullptr ? "" : options,
                                 functions, functions->GetStaticMethodID};
      functions->GetStaticMethodID = startAndGetStaticMethod;
    }
  } catch (const std::exception&) {
    // Out of memory. The JVM runs on with no recording.
  }
  return JNI_OK;
}

}  // namespace
}  // namespace jloupe::agent

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

// The dynamic loader calls this function to resolve the symbol JVM_OnLoad, which may be null.
jloupe::agent::OnLoad jloupe_resolve_JVM_OnLoad() noexcept {
  using namespace jloupe::agent;
  try {
    return archivingOf(jvmOptionsIn(tablesOfJvm())) == Archiving::None ? nullptr : startBeforeMain;
  } catch (const std::exception&) {
    return nullptr;  // Agent_OnLoad says what is wrong with this JVM.
  }
}

JNIEXPORT jint JNICALL JVM_OnLoad(JavaVM* vm, char* options, void* reserved)
    __attribute__((ifunc("jloupe_resolve_JVM_OnLoad")));
}
// NOLINTEND(readability-identifier-naming)
