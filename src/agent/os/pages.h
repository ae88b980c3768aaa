#pragma once

#include <cstddef>
#include <span>

namespace jloupe::agent {

// Zeroed address space. A page costs memory only once it is written.
class Pages {
 public:
  explicit Pages(std::size_t size);  // Throws std::bad_alloc.
  ~Pages();
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  // Gives the memory back. The pages read as zero again.
  void clear();

  [[nodiscard]] std::byte* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  template <typename T>
  [[nodiscard]] std::span<T> as() const {
    return {reinterpret_cast<T*>(data_), size_ / sizeof(T)};
  }

 private:
  std::byte* data_;
  std::size_t size_;
};

}  // namespace jloupe::agent
