#include "agent/sources/java_sampler.h"

#include <cstring>
#include <thread>

#include "agent/hotspot/vm_thread.h"
#include "common/options/glob.h"

namespace jloupe::agent {
namespace {

// None if the table is full.
RecordId recordLabel(RecordTable& records, std::string_view text, std::int64_t number = 0) {
  const RecordKey key(RecordKey::Space::Label,
                      (std::hash<std::string_view>()(text) >> 5) + (number & 0xffff'ffff'ffff));
  RecordId id = records.find(key);
  if (id != RecordId::None) {
    const auto& known = records.at<LabelRecord>(id);
    if (known.number == number && known.text() == text) return id;
  }
  id = records.allocate(sizeof(LabelRecord) + text.size());
  if (id == RecordId::None) return id;
  LabelRecord& label = records.at<LabelRecord>(id) = {number, text.size()};
  text.copy(reinterpret_cast<char*>(&label + 1), text.size());
  records.publish(key, id);
  return id;
}

}  // namespace

JavaSampler::JavaSampler(const AgentOptions& options, CpuSampler& threads, Store& store)
    : globs_(options.threads),
      threads_(threads),
      store_(store),
      allocations_(static_cast<std::int64_t>(
          std::max(options.settingOf(kAllocEvent), options.settingOf(kLiveEvent)))),
      locks_(Nanos(std::chrono::microseconds(1)).count()) {}

void JavaSampler::deactivate() {
  JavaSampler* self = this;
  active.compare_exchange_strong(self, nullptr);
  while (active == nullptr && users != 0)
    std::this_thread::sleep_for(std::chrono::microseconds(50));
}

std::optional<std::int64_t> JavaSampler::admit(EventId event, std::int64_t weight, Nanos now) {
  const auto admitted = (event == EventId::Allocation ? allocations_ : locks_).admit(weight, now);
  if (!admitted) store_.countLoss(LossCause::RateLimit, {}, event);
  return admitted;
}

void JavaSampler::locate(Sample sample, const Culprit& culprit, const Take& take) {
  ThreadSlot* slot = threads_.slotOfCaller();
  if (slot == nullptr) return;
  const bool goes_by_own_name = culprit.virtual_thread && !globs_.empty();
  if (goes_by_own_name ? !matchesAnyGlob(globs_, culprit.virtual_thread->name) : !slot->is_chosen) {
    return;
  }
  slot->has_samples.store(true, std::memory_order_relaxed);
  sample.thread = slot->id;

  StackTaker::Stack stack(threads_.stacks(), static_cast<std::size_t>(sample.thread),
                          currentVmThread());
  stack.walkFromAnchor();
  stack.keepJavaLeaf();
  RecordTable& records = stack.lease().records();
  sample.type = recordLabel(records, culprit.type);
  if (const auto& thread = culprit.virtual_thread) {
    sample.virtual_thread = recordLabel(records, thread->name, thread->java_id);
  }
  if (records.isFull()) return store_.countLoss(LossCause::StoreFull, {}, sample.event);
  take(sample, stack);
}

}  // namespace jloupe::agent
