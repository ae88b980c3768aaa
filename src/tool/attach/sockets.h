#pragma once

#include <sys/types.h>

#include <string>

#include "tool/attach/process/handle.h"

// Unix sockets that never block. The peer sees the ids that we had in these calls.

namespace jloupe::tool::attach {

Handle connectStream(const std::string& path);
Handle listenForPackets(const std::string& path);

// The process at the other end, by its id in our namespace.
pid_t peerOf(const Handle& socket);

}  // namespace jloupe::tool::attach
