#pragma once

#include <csignal>

namespace jloupe::agent {

using SignalHandler = void (*)(int, siginfo_t*, void*);

// Installs the handler for `wanted`, or if that is 0 for the best signal that nobody else handles.
// Returns the signal, or 0 if it is taken.
int claimSamplingSignal(int wanted, SignalHandler handler);

bool isStillHandledBy(int signal, SignalHandler handler);

}  // namespace jloupe::agent
