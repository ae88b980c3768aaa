#include "agent/os/last_owner.h"

#include <gtest/gtest.h>

#include <atomic>

namespace jloupe::agent {
namespace {

using namespace std::chrono_literals;

struct NotesItsDestroyer {
  explicit NotesItsDestroyer(std::atomic<std::thread::id>& place) : destroyer(place) {}
  ~NotesItsDestroyer() { destroyer = std::this_thread::get_id(); }
  NotesItsDestroyer(const NotesItsDestroyer&) = delete;
  NotesItsDestroyer& operator=(const NotesItsDestroyer&) = delete;

  std::atomic<std::thread::id>& destroyer;
};

TEST(LastOwner, ACallbackThatLetsGoLastDoesNotDestroyTheObject) {
  std::atomic<std::thread::id> destroyer;
  auto object = std::make_shared<NotesItsDestroyer>(destroyer);
  const std::jthread callback([held = object]() mutable {
    std::this_thread::sleep_for(20ms);
    held.reset();
  });
  destroyAsLastOwner(std::move(object), 1h);
  EXPECT_EQ(destroyer.load(), std::this_thread::get_id());
}

TEST(LastOwner, ACallbackThatHoldsOnTooLongDoesNotDestroyItEither) {
  std::atomic<std::thread::id> destroyer;
  auto held = std::make_shared<NotesItsDestroyer>(destroyer);
  destroyAsLastOwner(held, 1ms);
  held.reset();
  EXPECT_EQ(destroyer.load(), std::thread::id());
}

}  // namespace
}  // namespace jloupe::agent
