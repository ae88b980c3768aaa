#include "agent/sources/java/java_caller.h"

#include <array>

#include "agent/os/threads.h"
#include "common/events/label_keys.h"

namespace jloupe::agent {

void captureJavaCaller(const SourceContext& context, EventId event, const JavaSubject& subject,
                       const TakeStack& take) {
  ThreadSlot* slot = context.threads.slots().find(currentThreadId());
  if (slot == nullptr) return;
  const ThreadFilter& filter = context.threads.filter();
  const auto& virtual_thread = subject.virtual_thread;
  const bool is_chosen = virtual_thread && filter.goesByName()
                             ? filter.isChosenName(virtual_thread->name)
                             : slot->is_chosen.load();
  if (!is_chosen) return;

  std::array<Label, 2> labels{{{.key = kClassLabel, .value = subject.type}}};
  if (virtual_thread) {
    labels[1] = {
        .key = kVirtualLabel, .value = virtual_thread->name, .number = virtual_thread->java_id};
  }
  const StackTaker::Stack stack =
      context.stacks.capture(*slot, nullptr, std::span(labels).first(virtual_thread ? 2 : 1));
  if (stack.lease().records().isFull()) return context.store.countLoss(LossCause::StoreFull, event);
  take(stack);
}

}  // namespace jloupe::agent
