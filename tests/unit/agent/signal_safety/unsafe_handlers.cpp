// Signal handlers that check-signal-safety must refuse. They are never run.

#include <pthread.h>

#include <array>
#include <csignal>
#include <cstdlib>

#pragma GCC visibility push(default)

namespace fixture {

void* volatile kept;
pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

[[gnu::noinline]] void inner(int size) {
  kept = std::malloc(size);
}

[[gnu::noinline]] void outer(int size) {
  inner(size + 1);
}

void allocates(int signal, siginfo_t* /*info*/, void* /*context*/) {
  outer(signal);
}

void lock() {
  pthread_mutex_lock(&mutex);
}

void forget() {
  kept = nullptr;
}

constexpr std::array kSteps{lock, forget};

void locksThroughATable(int signal, siginfo_t* /*info*/, void* /*context*/) {
  kSteps[signal & 1]();
}

void throws(int signal, siginfo_t* /*info*/, void* /*context*/) {
  if (signal == 0) throw signal;
}

struct Listener {
  virtual void onSignal();
};

void Listener::onSignal() {
  std::free(kept);
}

// No handler leads here, so the check must not mention it.
void unreached() {
  kept = std::calloc(1, 1);
}

}  // namespace fixture

#pragma GCC visibility pop
