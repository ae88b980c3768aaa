#pragma once

#include <jvmti.h>

#include <compare>
#include <cstdint>
#include <set>
#include <unordered_map>

// HotSpot never compiles a method of a class's earlier version, even one that did not change. So a
// frame that is on a stack when its class is retransformed stays in the interpreter until it
// returns. If it loops, that is some 30 times slower, and perhaps for good.

namespace jloupe::agent {

// The methods to look for, each with its Bytecode::endOfLoops.
using LoopingMethods = std::unordered_map<jmethodID, std::uint32_t>;

struct RunningLoops {
  std::set<jmethodID> methods;
  bool sees_all_threads = true;  // If not, `methods` has all that were looked for.
};

// Looks at the stacks of all threads, the virtual ones too. It needs a Java thread.
class LoopFinder {
 public:
  // `virtual_thread_class` is from loadVirtualThreadClass.
  LoopFinder(jvmtiEnv* jvmti, JNIEnv* env, jclass virtual_thread_class)
      : jvmti_(jvmti), env_(env), virtual_thread_class_(virtual_thread_class) {}

  // Those with a frame that has a loop ahead or around it. It looks a few times, and returns as
  // soon as it sees none. On a busy JVM there may be no such moment. So a frame does not count if
  // it began after the look before, and other calls of its method have returned between two looks.
  RunningLoops find(const LoopingMethods& wanted);

 private:
  struct LoopFrame {
    jint thread;  // Its hash code.
    jint depth;   // From the thread's first frame.
    jmethodID method;

    auto operator<=>(const LoopFrame&) const = default;
  };

  // False if some threads could not be read.
  bool look(const LoopingMethods& wanted, std::set<LoopFrame>& frames);
  template <typename Read>
  bool readStacks(Read read, const LoopingMethods& wanted, std::set<LoopFrame>& frames);

  jvmtiEnv* jvmti_;
  JNIEnv* env_;
  jclass virtual_thread_class_;
  jint most_frames_ = 128;  // Grows until the deepest stack fits.
};

}  // namespace jloupe::agent
