#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

#include "common/jvm/thread_role.h"

namespace jloupe::agent {

struct ThreadDescription {
  pid_t os_id = 0;
  std::string name;
  std::int64_t java_id = 0;  // Zero for a thread that Java code cannot see.
  ThreadRole role = ThreadRole::Application;
  std::uintptr_t vm_thread = 0;  // HotSpot's object, where whoever made this knew it.
};

}  // namespace jloupe::agent
