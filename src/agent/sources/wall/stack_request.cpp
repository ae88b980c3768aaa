#include "agent/sources/wall/stack_request.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "agent/os/signal_quota.h"

namespace jloupe::agent {

void StackRequest::Quota::review() {
  constexpr std::size_t kOneIn = 16;
  allowed_ = shareOfQueuedSignals(open_, kOneIn);
}

std::unique_ptr<StackRequest> StackRequest::send(Quota& quota, const ArmedThread& thread,
                                                 int signal, Delivery delivery) {
  if (quota.open_ >= quota.allowed_) return nullptr;
  if (delivery == Delivery::AtNextTick) {
    const std::optional<Meter> timer = signalAtNextTick(thread.os_id, signal, thread.slot);
    return timer ? std::make_unique<StackRequest>(quota, timer) : nullptr;
  }
  siginfo_t info{};
  info.si_signo = signal;
  info.si_code = SI_QUEUE;
  info.si_value.sival_int = static_cast<int>(thread.slot);
  syscall(SYS_rt_tgsigqueueinfo, getpid(), thread.os_id, signal, &info);
  return std::make_unique<StackRequest>(quota, std::nullopt);
}

bool StackRequest::isYetToSignal() const {
  return timer_ && isTimerRunning(*timer_);
}

StackRequest::~StackRequest() {
  if (timer_) closeClock(*timer_);
  --quota_.open_;
}

}  // namespace jloupe::agent
