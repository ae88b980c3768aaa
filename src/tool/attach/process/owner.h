#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace jloupe::tool::attach {

// A process's effective ids.
struct Owner {
  uid_t user = 0;
  gid_t group = 0;
  std::vector<gid_t> groups;
};

// The number, if it has no name.
std::string userName(uid_t user);
std::string groupName(gid_t group);

// While this lives, root has only the owner's rights, so that no file of theirs can lead it to do
// what they could not. JDK 8 also talks to nobody else. For other users, it does nothing.
class ActingAs {
 public:
  explicit ActingAs(const Owner& owner);  // Throws Failure.
  ~ActingAs();
  ActingAs(const ActingAs&) = delete;
  ActingAs& operator=(const ActingAs&) = delete;

 private:
  void restore() const;

  bool changed_ = false;
  Owner before_;
};

}  // namespace jloupe::tool::attach
