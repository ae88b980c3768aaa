#include "agent/sources/wall/wait_state.h"

#include <sys/syscall.h>

namespace jloupe::agent {
namespace {

const MethodRecord* innermostJavaMethod(const RecordTable& records, std::span<const Frame> frames) {
  for (const Frame frame : frames) {
    if (frame.kind() == Frame::Kind::Interpreted) return &records.at<MethodRecord>(frame.record());
    if (frame.kind() != Frame::Kind::Compiled) continue;
    const Scope scope = records.at<CompiledLocation>(frame.record()).scopes().front();
    return &records.at<MethodRecord>(scope.method);
  }
  return nullptr;
}

}  // namespace

ThreadState whyWaiting(const RecordTable& records, std::span<const Frame> frames,
                       std::optional<long> system_call, bool in_native) {
  switch (system_call.value_or(in_native ? SYS_read : SYS_futex)) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
#ifdef SYS_pause  // Newer CPUs have no such call.
    case SYS_pause:
#endif
    case SYS_rt_sigsuspend:
    case SYS_rt_sigtimedwait: return ThreadState::Sleeping;
    case SYS_wait4:
    case SYS_waitid: return ThreadState::Parked;
    case SYS_restart_syscall:
      if (in_native) return ThreadState::Io;
      break;
    case SYS_futex: break;
    default: return ThreadState::Io;
  }
  // The JVM does all its own waiting on a futex.
  const MethodRecord* method = innermostJavaMethod(records, frames);
  if (method == nullptr) return ThreadState::Parked;
  const std::string_view name = (method->modifiers & kNativeModifier) != 0 ? method->name() : "";
  if (name.starts_with("sleep")) return ThreadState::Sleeping;
  return name == "park" || name.starts_with("wait") ? ThreadState::Parked : ThreadState::Blocked;
}

}  // namespace jloupe::agent
