#include "common/attach/channel.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>

// On the wire, each field is `key=value` and a NUL.

namespace jloupe::channel {
namespace {

constexpr std::size_t kLargestMessage = 64 << 10;

struct alignas(cmsghdr) DescriptorSpace : std::array<char, CMSG_SPACE(sizeof(int))> {};

}  // namespace

Message& Message::add(std::string_view key, std::string_view value) {
  fields_.emplace_back(key, value.substr(0, value.find('\0')));
  return *this;
}

std::optional<std::string> Message::find(std::string_view key) const {
  std::vector<std::string> values = findAll(key);
  if (values.empty()) return std::nullopt;
  return std::move(values.front());
}

std::vector<std::string> Message::findAll(std::string_view key) const {
  std::vector<std::string> values;
  for (const auto& [its_key, value] : fields_) {
    if (its_key == key) values.push_back(value);
  }
  return values;
}

bool Message::send(int socket, int descriptor) const {
  std::string bytes;
  for (const auto& [key, value] : fields_) bytes.append(key).append("=").append(value) += '\0';
  iovec body{bytes.data(), bytes.size()};
  msghdr header{};
  header.msg_iov = &body;
  header.msg_iovlen = 1;
  DescriptorSpace space{};
  if (descriptor >= 0) {
    header.msg_control = space.data();
    header.msg_controllen = space.size();
    cmsghdr* control = CMSG_FIRSTHDR(&header);
    control->cmsg_len = CMSG_LEN(sizeof descriptor);
    control->cmsg_level = SOL_SOCKET;
    control->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(control), &descriptor, sizeof descriptor);
  }
  return TEMP_FAILURE_RETRY(sendmsg(socket, &header, MSG_NOSIGNAL)) >= 0;
}

std::optional<Message> Message::receive(int socket, int* descriptor) {
  std::string bytes(kLargestMessage, '\0');
  iovec body{bytes.data(), bytes.size()};
  msghdr header{};
  header.msg_iov = &body;
  header.msg_iovlen = 1;
  DescriptorSpace space{};
  if (descriptor != nullptr) {
    *descriptor = -1;
    header.msg_control = space.data();
    header.msg_controllen = CMSG_LEN(sizeof *descriptor);
  }
  const ssize_t size = TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_CMSG_CLOEXEC));
  if (size <= 0) return std::nullopt;
  if (const cmsghdr* control = CMSG_FIRSTHDR(&header);
      descriptor != nullptr && control != nullptr && control->cmsg_type == SCM_RIGHTS) {
    std::memcpy(descriptor, CMSG_DATA(control), sizeof *descriptor);
  }

  Message message;
  for (std::string_view rest(bytes.data(), size); !rest.empty();) {
    const std::string_view field = rest.substr(0, rest.find('\0'));
    if (const std::size_t split = field.find('='); split != std::string_view::npos) {
      message.add(field.substr(0, split), field.substr(split + 1));
    }
    rest.remove_prefix(std::min(rest.size(), field.size() + 1));
  }
  return message;
}

}  // namespace jloupe::channel
