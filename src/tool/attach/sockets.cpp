#include "tool/attach/sockets.h"

#include <sys/socket.h>
#include <sys/un.h>

namespace jloupe::tool::attach {
namespace {

Handle openSocket(int type, const std::string& path, int (*join)(int, const sockaddr*, socklen_t)) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  Handle handle(socket(AF_UNIX, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (handle && join(handle.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    return Handle::failed(errno);
  }
  return handle;
}

}  // namespace

Handle connectStream(const std::string& path) {
  return openSocket(SOCK_STREAM, path, connect);
}

Handle listenForPackets(const std::string& path) {
  Handle handle = openSocket(SOCK_SEQPACKET, path, bind);
  if (handle && listen(handle.get(), 1) != 0) return Handle::failed(errno);
  return handle;
}

pid_t peerOf(const Handle& socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  return peer.pid;
}

}  // namespace jloupe::tool::attach
