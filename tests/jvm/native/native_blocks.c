// Allocates, locks and computes in native code, in amounts that the tests know.

#include <dlfcn.h>
#include <jni.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))
#define NATIVE(result, name) JNIEXPORT result JNICALL Java_NativeBlocks_##name

enum { kMegabyte = 1 << 20 };

void* operator_new(size_t size) __asm__("_Znwm");
void operator_delete(void* block) __asm__("_ZdlPv");

static void* volatile blocks[9];

// 12 MB are allocated, and 10.5 MB are left.
OWN_FRAME static void allocate_each_form(void) {
  void* aligned = NULL;
  if (posix_memalign(&aligned, 64, kMegabyte) != 0) abort();
  blocks[0] = aligned;
  blocks[1] = malloc(kMegabyte);
  blocks[2] = calloc(4, kMegabyte / 4);
  blocks[3] = malloc(kMegabyte);
  blocks[3] = realloc(blocks[3], (size_t)2 * kMegabyte);
  blocks[4] = aligned_alloc(4096, kMegabyte);
  blocks[5] = memalign(256, kMegabyte);
  blocks[6] = valloc(kMegabyte);
  blocks[7] = operator_new(kMegabyte);
  blocks[8] = mmap(NULL, (size_t)2 * kMegabyte, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap((char*)blocks[8] + kMegabyte, kMegabyte / 2);
}

NATIVE(void, keepEachForm)(JNIEnv* env, jclass program) {
  allocate_each_form();
}

NATIVE(void, freeEachForm)(JNIEnv* env, jclass program) {
  allocate_each_form();
  for (int i = 0; i < 7; i++) free(blocks[i]);
  operator_delete(blocks[7]);
  munmap(blocks[8], kMegabyte);
  munmap((char*)blocks[8] + kMegabyte * 3 / 2, kMegabyte / 2);
}

// In a rhythm of three sizes, of which the smallest is kept. Returns the bytes that are.
NATIVE(jlong, keepSmallBlocks)(JNIEnv* env, jclass program, jint rounds) {
  for (int i = 0; i < rounds; i++) {
    blocks[0] = malloc(200);
    blocks[1] = malloc(300);
    free(blocks[1]);
    blocks[1] = malloc(524);
    free(blocks[1]);
  }
  return 200L * rounds;
}

NATIVE(jlong, allocatorsCount)(JNIEnv* env, jclass program) {
  const struct mallinfo2 info = mallinfo2();
  return (jlong)(info.uordblks + info.hblkhd);
}

NATIVE(jboolean, importsAreOwn)(JNIEnv* env, jclass program) {
  void* volatile own[] = {(void*)malloc, (void*)free, (void*)pthread_mutex_lock, (void*)dlsym};
  return own[0] == dlsym(RTLD_DEFAULT, "malloc") && own[1] == dlsym(RTLD_DEFAULT, "free") &&
         own[2] == dlsym(RTLD_DEFAULT, "pthread_mutex_lock") &&
         own[3] == dlsym(RTLD_DEFAULT, "dlsym");
}

static atomic_long churned;

OWN_FRAME static void* churn_blocks(void* unused) {
  for (int i = 0; i < 2000; i++) {
    void* volatile block = malloc(8192);  // Too large for the thread's cache, so it takes a lock.
    free(block);
  }
  churned += 2000L * 8192;
  return NULL;
}

// Returns the bytes that churn_blocks has allocated in this process, or -1 after a failure.
NATIVE(jlong, storm)(JNIEnv* env, jclass program, jint rounds) {
  for (int round = 0; round < rounds; round++) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, churn_blocks, NULL);
    void* library = dlopen("libexpat.so.1", RTLD_LAZY);
    if (library == NULL || dlsym(library, "XML_ExpatVersion") == NULL) return -1;
    int status = 0;
    if (round % 10 == 0) {
      const pid_t child = fork();
      if (child == 0) _exit(churn_blocks(NULL) == NULL && dlsym(RTLD_NEXT, "free") != NULL ? 0 : 1);
      while (waitpid(child, &status, 0) < 0) {
      }
    }
    for (int i = 0; i < 3; i++) churn_blocks(NULL);
    dlclose(library);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    if (status != 0) return -1;
  }
  return churned;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t rwlock = PTHREAD_RWLOCK_INITIALIZER;
static atomic_bool is_held;
static atomic_bool is_wanted;

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

static void* hold_both(void* unused) {
  pthread_mutex_lock(&mutex);
  pthread_rwlock_wrlock(&rwlock);
  is_held = 1;
  while (!is_wanted) usleep(1000);
  usleep(400000);
  pthread_rwlock_unlock(&rwlock);
  pthread_mutex_unlock(&mutex);
  return NULL;
}

// Returns the nanoseconds that it waited: 0 for the mutex, 1 to read and 2 to write.
NATIVE(jlong, waitForLock)(JNIEnv* env, jclass program, jint kind) {
  pthread_t holder;
  is_held = is_wanted = 0;
  pthread_create(&holder, NULL, hold_both, NULL);
  while (!is_held) usleep(1000);
  is_wanted = 1;
  const long start = now();
  if (kind == 0) pthread_mutex_lock(&mutex);
  if (kind == 1) pthread_rwlock_rdlock(&rwlock);
  if (kind == 2) pthread_rwlock_wrlock(&rwlock);
  const long waited = now() - start;
  kind == 0 ? pthread_mutex_unlock(&mutex) : pthread_rwlock_unlock(&rwlock);
  pthread_join(holder, NULL);
  return waited;
}

__attribute__((always_inline)) static inline long divide_often(long x, long divisor) {
  for (int i = 0; i < 100000; i++) x = x / divisor + 0x7fffffffffff;  // inlined division
  return x;
}

NATIVE(jlong, divide)(JNIEnv* env, jclass program, jlong divisor) {
  return divide_often(divisor, divisor);  // call of the division
}
