// An agent that takes the JVM's heap sampler, which only one agent can have.

#include <jvmti.h>

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* reserved) {
  enum { kSampledAllocations = 43 };  // JDK 8's header has no name for it.
  jvmtiEnv* jvmti = NULL;
  if ((*vm)->GetEnv(vm, (void**)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  union {
    unsigned long long bits[2];
    jvmtiCapabilities capabilities;
  } wanted = {{1ULL << kSampledAllocations, 0}};
  return (*jvmti)->AddCapabilities(jvmti, &wanted.capabilities) == JVMTI_ERROR_NONE ? JNI_OK
                                                                                    : JNI_ERR;
}
