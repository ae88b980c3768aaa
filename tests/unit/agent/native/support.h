#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include "agent/native/library_table.h"

namespace jloupe::agent {

// The lines that a program prints. The test fails if the program does.
std::vector<std::string> outputOf(const std::vector<std::string>& command);

struct Symbol {
  std::uint32_t start = 0;
  std::uint32_t size = 0;
  std::string name;
};

// `option` is passed to nm.
std::vector<Symbol> functionsAccordingToNm(const Library& library, const std::string& option);

// "red" is the path of libred.so, built from fixtures/.
std::string fixture(const std::string& name);

// A library that stays loaded while this lives.
class Loaded {
 public:
  explicit Loaded(const std::string& path);
  ~Loaded();
  Loaded(const Loaded&) = delete;
  Loaded& operator=(const Loaded&) = delete;

  Address operator[](const std::string& symbol) const;

  template <typename Function>
  Function* function(const std::string& symbol) const {
    return reinterpret_cast<Function*>((*this)[symbol]);
  }

 private:
  void* handle_;
};

class NativeTest : public testing::Test {
 protected:
  NativeTest();
  ~NativeTest() override;

  const Library& libraryAt(Address pc);  // Throws if there is none.
  const Library& libc();
  const Library& libstdcxx();
  const Library& executable();
  std::string nameAt(Address pc);

  // Puts a copy of a fixture in the scratch folder, as a new file.
  std::string copyOf(const std::string& name, const std::string& file_name);

  LibraryTable table;
  std::filesystem::path scratch;
};

}  // namespace jloupe::agent
