#pragma once

namespace jloupe::agent {

// Makes `peek` a plain load. The guard goes in front of the process's SIGSEGV and SIGBUS handlers,
// so install it after the JVM has installed its own. It stays for the life of the process, because
// another library may have chained to it.
void installFaultGuard();

}  // namespace jloupe::agent
