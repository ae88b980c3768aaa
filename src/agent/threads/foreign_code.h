#pragma once

#include <string_view>

// A signal that comes from outside a thread may find it inside a system call, and `poll`,
// `nanosleep` and some others then fail with EINTR. The JDK retries them. Other native code may
// not, so the agent sends such signals only while the process has none.

namespace jloupe::agent::foreign_code {

// Once, before the others. The libraries around this file are the JDK's.
void findJdk(const char* libjvm_path);

// For each piece of code that the JVM generates. True if it is a way from Java into any library.
bool noteStub(std::string_view name);

// It stays true once it has been. Not for signal handlers.
bool isPresent();

}  // namespace jloupe::agent::foreign_code
