#include "agent/sources/capture/stack_taker.h"

#include <new>

#include "agent/hotspot/debug_info.h"
#include "agent/hotspot/vm_thread.h"

namespace jloupe::agent {

StackTaker::Stack StackTaker::capture(ThreadSlot& caller, const mcontext_t* context,
                                      std::span<const Label> labels) {
  caller.has_samples.store(true, std::memory_order_relaxed);
  return {*this, caller.id.load(std::memory_order_relaxed), context, labels};
}

void StackTaker::addSystemTime(ThreadSlot& thread, Sample sample) {
  thread.has_samples.store(true, std::memory_order_relaxed);
  sample.thread = thread.id;
  const Frame mark = Frame::marking(Mark::SystemTime);
  Store::Lease(store_).add(sample, {&mark, 1});
}

StackTaker::Stack::Stack(StackTaker& taker, ThreadId thread, Address vm_thread)
    : taker_(taker), thread_(thread), lease_(taker.store_) {
  const auto locks = taker.workspace_locks_.as<WorkspaceLock>();
  // Threads start at different workspaces, and so seldom wait for the same cache line.
  std::size_t workspace = static_cast<std::size_t>(thread) % 16;
  while (locks[workspace].taken.exchange(true, std::memory_order_acquire)) {
    if (++workspace == kWorkspaces) return;
  }
  lock_ = &locks[workspace].taken;

  std::byte* memory = taker.workspaces_.data() + workspace * taker.workspace_size_;
  const std::span buffer(reinterpret_cast<Frame*>(memory + sizeof(Walk)), taker.buffer_frames_);
  walk_ = new (memory) Walk(taker.vm_, taker.libraries_, lease_.records(), vm_thread,
                            buffer.subspan(kMostKernelFrames));
  room_ = buffer.first(kMostKernelFrames);
}

StackTaker::Stack::Stack(StackTaker& taker, ThreadId thread, const mcontext_t* context,
                         std::span<const Label> labels)
    : Stack(taker, thread, currentVmThread()) {
  if (!labels.empty()) {
    labels_ = internLabels(lease_.records(), labels);
    lacks_labels_ = labels_ == RecordId::None;
  }
  if (context == nullptr) {
    walkFromAnchor();
    keepJavaLeaf();
  } else if (walk_ != nullptr) {
    frames_ = walk_->run(*context);
  }
}

void StackTaker::Stack::walkFromSystemCall(Address pc, Address sp) {
  if (walk_ != nullptr) frames_ = walk_->runFromSystemCall(pc, sp);
}

void StackTaker::Stack::walkFromAnchor() {
  if (walk_ != nullptr) frames_ = walk_->runFromAnchor();
}

// Drops the JVM's stubs above the innermost Java frame. The JVM allocates for native threads too,
// and those have no Java frames.
void StackTaker::Stack::keepJavaLeaf() {
  static constexpr std::array kNoJavaFrames{Frame::nativeGap()};
  while (!frames_.empty() && frames_.front().kind() == Frame::Kind::Stub) {
    frames_ = frames_.subspan(1);
  }
  if (frames_.empty()) frames_ = kNoJavaFrames;
}

StackTaker::Stack::~Stack() {
  if (lock_ != nullptr) lock_->store(false, std::memory_order_release);
}

bool StackTaker::Stack::add(Sample sample, std::size_t kernel_frames) const {
  if (walk_ == nullptr || lacks_labels_ ||
      (frames_.back().kind() == Frame::Kind::Mark && lease_.records().isFull())) {
    taker_.store_.countLoss(walk_ == nullptr ? LossCause::WalkersBusy : LossCause::StoreFull,
                            sample.event, {.samples = 1, .weight = sample.weight});
    return false;
  }
  sample.thread = thread_;
  sample.labels = labels_;
  const Address blob = walk_->code.blobAt(sample.pc);
  if (blob != 0 && walk_->code.kindOf(blob) == BlobKind::CompiledMethod) {
    sample.compiled_code = recordCompiledCode(taker_.vm_, lease_.records(), blob);
  }
  lease_.add(sample, {frames_.data() - kernel_frames, frames_.size() + kernel_frames});
  return true;
}

}  // namespace jloupe::agent
