// Linked into a copy of the agent, whose stack walks then meet bad memory. Of their reads, some
// fault and some give another value, as when the JVM changes what is being read. The faults
// follow from JLOUPE_FAULT_SEED, and their numbers are printed when the JVM exits.

#include <pthread.h>

#include <cstdio>
#include <cstdlib>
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
using Copy = bool(Address, void*, std::size_t);
using RunFromSignal = Frames(Walk*, const mcontext_t&);
using RunFromSystemCall = Frames(Walk*, Address, Address);
using RunFromAnchor = Frames(Walk*);
JLOUPE_WRAP(Read, JLOUPE_READ, Read);
JLOUPE_WRAP(Copy, JLOUPE_COPY, Copy);
JLOUPE_WRAP(Run, JLOUPE_RUN, RunFromSignal);
JLOUPE_WRAP(RunFromSystemCall, JLOUPE_RUN_FROM_SYSTEM_CALL, RunFromSystemCall);
JLOUPE_WRAP(RunFromAnchor, JLOUPE_RUN_FROM_ANCHOR, RunFromAnchor);

namespace {

constexpr Address kNeverMapped = Address{1} << 62;

std::atomic<bool> has_guard;
std::atomic<long> faulty_words;
std::atomic<long> faulty_copies;

// Each walk takes the next number, and seeds its own faults with it.
std::atomic<std::uint64_t> next_seed = [] {
  const char* given = std::getenv("JLOUPE_FAULT_SEED");
  return given != nullptr ? std::strtoull(given, nullptr, 10) : 0;
}();

[[gnu::destructor]] void printFaults() {
  dprintf(1, "faulty-words=%ld\nfaulty-copies=%ld\n", faulty_words.load(), faulty_copies.load());
}

enum class Fault { Unmapped, FlippedBit, NextWord, Noise, None };

// One read in a thousand gets a fault.
Fault drawFault(std::minstd_rand& random, std::atomic<long>& count) {
  const auto number = random() % 4000;
  if (number >= static_cast<unsigned>(Fault::None)) return Fault::None;
  ++count;
  return static_cast<Fault>(number);
}

// Points to the random numbers of the thread's walk. A thread_local may allocate in a handler.
const pthread_key_t kWalkKey = [] {
  pthread_key_t key{};
  pthread_key_create(&key, nullptr);
  return key;
}();

template <typename Run>
Frames withFaults(Run run) {
  // With the flag off, every read comes to wrapRead() or wrapCopy().
  if (peek_detail::guard_installed) {
    has_guard = true;
    peek_detail::guard_installed = false;
  }
  // The multiplication sets the seeds of successive walks far apart.
  std::minstd_rand random(next_seed++ * 0x9e3779b97f4a7c15 >> 32);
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
  if (!has_guard) return realRead(address, size);
  auto* const random = static_cast<std::minstd_rand*>(pthread_getspecific(kWalkKey));
  if (random == nullptr) return load(address, size);
  std::minstd_rand& nextRandom = *random;
  switch (drawFault(nextRandom, faulty_words)) {
    case Fault::Unmapped: return load(kNeverMapped, size);
    case Fault::FlippedBit:
      return load(address, size) ^ std::uint64_t{1} << nextRandom() % (8 * size);
    case Fault::NextWord: return load(address + kWord, size);
    case Fault::Noise: return nextRandom() << 31 ^ nextRandom();
    default: return load(address, size);
  }
}

bool wrapCopy(Address from, void* to, std::size_t size) {
  auto* const random = static_cast<std::minstd_rand*>(pthread_getspecific(kWalkKey));
  const Fault fault = random == nullptr ? Fault::None : drawFault(*random, faulty_copies);
  if (fault == Fault::Unmapped) return realCopy(kNeverMapped, to, size);
  if (!realCopy(fault == Fault::NextWord ? from + kWord : from, to, size)) return false;
  const std::span bytes(static_cast<std::uint8_t*>(to), size);
  if (fault == Fault::FlippedBit) bytes[(*random)() % size] ^= 1 << (*random)() % 8;
  if (fault == Fault::Noise) {
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>((*random)());
  }
  return true;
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
