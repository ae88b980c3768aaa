// Preloaded. Threads keep the name of their process, as on builds of JDK 8 that name none.

#include <linux/prctl.h>
#include <pthread.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((visibility("default"))) int pthread_setname_np(pthread_t thread, const char* name) {
  return 0;
}

// From JDK 26, HotSpot names its threads with this. The agent's keep their names.
__attribute__((visibility("default"))) int prctl(int option, long second, long third, long fourth,
                                                 long fifth) {
  if (option == PR_SET_NAME && strstr((const char*)second, "jloupe") == NULL) return 0;
  return (int)syscall(SYS_prctl, option, second, third, fourth, fifth);
}
