// Linked into a copy of the agent, whose stack walks then meet bad memory. Of their reads, some
// fault and some give another value, as when the JVM changes what is being read.

#include <pthread.h>
#include <x86intrin.h>

#include <random>

#include "agent/arch/peek.h"
#include "agent/unwind/walk.h"

namespace jloupe::agent {

using Frames = std::span<const Frame>;

// The linker sends the calls of each function here, and gives the original its other name.
#define JLOUPE_WRAP(name, symbol, signature)         \
  extern signature real##name asm("__real_" symbol); \
  extern signature wrap##name asm("__wrap_" symbol)

using Read = std::uint64_t(Address, std::size_t);
using RunFromSignal = Frames(Walk*, const mcontext_t&);
using RunFromSystemCall = Frames(Walk*, Address, Address);
using RunFromAnchor = Frames(Walk*);
JLOUPE_WRAP(Read, JLOUPE_READ, Read);
JLOUPE_WRAP(Run, JLOUPE_RUN, RunFromSignal);
JLOUPE_WRAP(RunFromSystemCall, JLOUPE_RUN_FROM_SYSTEM_CALL, RunFromSystemCall);
JLOUPE_WRAP(RunFromAnchor, JLOUPE_RUN_FROM_ANCHOR, RunFromAnchor);

namespace {

std::atomic<bool> has_guard;

// Points to the random numbers of the thread's walk. A thread_local may allocate in a handler.
const pthread_key_t kWalkKey = [] {
  pthread_key_t key{};
  pthread_key_create(&key, nullptr);
  return key;
}();

template <typename Run>
Frames withFaults(Run run) {
  // With the flag off, every read comes to wrapRead().
  if (peek_detail::guard_installed) {
    has_guard = true;
    peek_detail::guard_installed = false;
  }
  std::minstd_rand random(__rdtsc());
  void* const outer = pthread_getspecific(kWalkKey);
  pthread_setspecific(kWalkKey, &random);
  const Frames frames = run();
  pthread_setspecific(kWalkKey, outer);
  return frames;
}

std::uint64_t load(Address address, std::size_t size) {
  switch (size) {
    case 1: return arch::guardedLoad<std::uint8_t>(address);
    case 2: return arch::guardedLoad<std::uint16_t>(address);
    case 4: return arch::guardedLoad<std::uint32_t>(address);
    default: return arch::guardedLoad<std::uint64_t>(address);
  }
}

}  // namespace

std::uint64_t wrapRead(Address address, std::size_t size) {
  constexpr Address kNeverMapped = Address{1} << 62;
  if (!has_guard) return realRead(address, size);
  auto* const random = static_cast<std::minstd_rand*>(pthread_getspecific(kWalkKey));
  if (random == nullptr) return load(address, size);
  std::minstd_rand& nextRandom = *random;
  switch (nextRandom() % 4000) {
    case 0: return load(kNeverMapped, size);
    case 1: return load(address, size) ^ std::uint64_t{1} << nextRandom() % (8 * size);
    case 2: return load(address + kWord, size);
    case 3: return nextRandom() << 31 ^ nextRandom();
    default: return load(address, size);
  }
}

Frames wrapRun(Walk* walk, const mcontext_t& context) {
  return withFaults([&] { return realRun(walk, context); });
}

Frames wrapRunFromSystemCall(Walk* walk, Address pc, Address sp) {
  return withFaults([&] { return realRunFromSystemCall(walk, pc, sp); });
}

Frames wrapRunFromAnchor(Walk* walk) {
  return withFaults([&] { return realRunFromAnchor(walk); });
}

}  // namespace jloupe::agent
