// The half of ThreadRegistry that keeps the threads' names and roles up to date.

#include <algorithm>

#include "agent/hotspot/unnamed_threads.h"
#include "agent/threads/thread_registry.h"

namespace jloupe::agent {

void ThreadRegistry::setJavaName(const ThreadDescription& description) {
  const std::scoped_lock lock(mutex_);
  const auto found = threads_.find(description.os_id);
  if (found == threads_.end() || slots_[found->second.slot].is_own) return;
  ThreadSlot& slot = slots_[found->second.slot];
  const RenameQueue::Pause pause(slot);
  applyRenames();
  if (description.vm_thread != 0) slot.vm_thread = description.vm_thread;
  slot.is_java = true;
  names_.setJavaName(slot, description.name, description.java_id);
  pause.setKnownName(description.name, description.java_id);
  filter_.setJavaId(found->second.marks, description.java_id);
  chooseByName(found->first, found->second, description.name);
  if (name_listener_) name_listener_(description, std::nullopt);
}

void ThreadRegistry::followNames(const std::vector<pid_t>& ids) {
  const std::scoped_lock lock(mutex_);
  for (const pid_t id : ids) {
    if (const auto found = threads_.find(id); found != threads_.end()) {
      renames_.follow(slots_[found->second.slot]);
    }
  }
  applyRenames();
}

void ThreadRegistry::followAllNames() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, thread] : threads_) renames_.follow(slots_[thread.slot]);
  applyRenames();
}

void ThreadRegistry::catchUpOnNames() {
  const std::scoped_lock lock(mutex_);
  applyRenames();
}

void ThreadRegistry::applyRenames() {
  for (RenameQueue::Rename& rename : renames_.take()) {
    Thread& thread = threads_.at(rename.os_id);
    const ThreadDescription description =
        names_.carryOn(slots_[thread.slot], rename.from, rename.to, std::move(rename.name));
    chooseByName(rename.os_id, thread, description.name);
    if (name_listener_) name_listener_(description, rename.cpu_time);
  }
}

// The queue has nothing of the thread's after this.
void ThreadRegistry::stopFollowingName(ThreadSlot& slot) {
  RenameQueue::Pause(slot).setKnownName("", 0);
  applyRenames();
}

std::vector<Address> ThreadRegistry::takeUnreadNames() {
  std::vector<Address> vm_threads;
  if (!renames_.takeHasUnreadNames()) return vm_threads;
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, thread] : threads_) {
    ThreadSlot& slot = slots_[thread.slot];
    if (slot.has_unread_name.exchange(false)) vm_threads.push_back(slot.vm_thread);
  }
  std::ranges::sort(vm_threads);
  return vm_threads;
}

// A thread that runs is left for the next call, or for its first signal.
std::vector<ThreadDescription> ThreadRegistry::identifyOlderThreads() {
  std::vector<ThreadDescription> identified;
  if (!layout_.os_thread_type) return identified;
  const std::scoped_lock lock(mutex_);
  if (!unidentified_) {
    unidentified_.emplace();
    for (const auto& [id, thread] : threads_) unidentified_->push_back(id);
  }
  std::erase_if(*unidentified_, [&](pid_t id) {
    const auto found = threads_.find(id);
    if (found == threads_.end() || found->second.is_announced) return true;
    ThreadSlot& slot = slots_[found->second.slot];
    if (slot.is_java) return true;
    if (!slot.has_had_signal) {
      const std::optional<Address> vm_thread = findVmThreadOnStack(layout_, id);
      if (!vm_thread) return false;
      if (*vm_thread != 0) slot.vm_thread = *vm_thread;
    }
    if (slot.vm_thread != 0) identified.push_back(names_.identify(slot));
    return true;
  });
  return identified;
}

ThreadDescription ThreadRegistry::describe(ThreadId thread) {
  const std::scoped_lock lock(mutex_);
  applyRenames();
  return names_.describe(thread);
}

}  // namespace jloupe::agent
