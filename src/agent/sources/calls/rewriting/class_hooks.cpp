#include "agent/sources/calls/rewriting/class_hooks.h"

#include "agent/jvmti/calls.h"
#include "agent/jvmti/newer.h"

namespace jloupe::agent {
namespace {

jvmtiEnv* newHook(JavaVM* vm, jvmtiEventClassFileLoadHook hook, bool hears_retransformations) {
  jvmtiEnv* jvmti = newEnvironment(vm);
  jvmtiCapabilities capabilities{};
  capabilities.can_retransform_classes = hears_retransformations ? 1 : 0;
  jvmti->AddCapabilities(&capabilities);
  Callbacks().set(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, hook).install(jvmti);
  enableEvent(jvmti, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, true);
  return jvmti;
}

}  // namespace

ClassHooks::ClassHooks(JavaVM* vm, jvmtiEventClassFileLoadHook on_definition,
                       jvmtiEventClassFileLoadHook on_any)
    : environments_{newHook(vm, on_definition, false), newHook(vm, on_any, true)} {}

ClassHooks::~ClassHooks() {
  for (jvmtiEnv* jvmti : environments_) {
    enableEvent(jvmti, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, false);
    jvmti->DisposeEnvironment();
  }
}

}  // namespace jloupe::agent
