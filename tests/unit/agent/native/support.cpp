#include "support.h"

#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <sstream>
#include <stdexcept>

#include "agent/native/symbols.h"
#include "agent/os/fault_guard.h"

namespace jloupe::agent {

std::vector<std::string> outputOf(const std::vector<std::string>& command) {
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) {
    arguments[i] = const_cast<char*>(command[i].c_str());
  }
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::stringstream text;
  std::array<char, 4096> part{};
  for (ssize_t size = 0; (size = read(ends[0], part.data(), part.size())) > 0;) {
    text.write(part.data(), size);
  }
  close(ends[0]);
  int status = -1;
  if (error == 0) waitpid(child, &status, 0);
  EXPECT_EQ(status, 0) << command[0] << " failed";

  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

std::vector<Symbol> functionsAccordingToNm(const Library& library, const std::string& option) {
  std::vector<Symbol> symbols;
  for (const std::string& line :
       outputOf({"nm", "--portability", "--defined-only", option, std::string(library.path)})) {
    Symbol symbol;
    char type = 0;
    std::istringstream words(line);
    if (words >> symbol.name >> type >> std::hex >> symbol.start >> symbol.size &&
        library.code.contains(library.bias + symbol.start) &&
        std::string_view("TtW").find(type) != std::string_view::npos) {
      symbols.push_back(symbol);
    }
  }
  return symbols;
}

std::string fixture(const std::string& name) {
  return FIXTURES "/lib" + name + ".so";
}

Loaded::Loaded(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_LAZY)) {
  if (handle_ == nullptr) throw std::runtime_error(dlerror());
}

Loaded::~Loaded() {
  dlclose(handle_);
}

Address Loaded::operator[](const std::string& symbol) const {
  return addressOf(dlsym(handle_, symbol.c_str()));
}

NativeTest::NativeTest() {
  installFaultGuard();
  std::string pattern = testing::TempDir() + "native-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  scratch = pattern;
}

NativeTest::~NativeTest() {
  std::filesystem::remove_all(scratch);
}

const Library& NativeTest::libraryAt(Address pc) {
  const Library* library = table.find(pc);
  if (library == nullptr) throw std::runtime_error("no library holds the address");
  return *library;
}

const Library& NativeTest::libc() {
  return libraryAt(Loaded("libc.so.6")["getpid"]);
}

const Library& NativeTest::libstdcxx() {
  return libraryAt(Loaded("libstdc++.so.6")["_ZSt9terminatev"]);
}

const Library& NativeTest::executable() {
  return libraryAt(reinterpret_cast<Address>(&outputOf));
}

std::string NativeTest::nameAt(Address pc) {
  const Library& library = libraryAt(pc);
  const auto offset = static_cast<std::uint32_t>(pc - library.bias);
  return nameFunctions(library, {&offset, 1}).at(0).name;
}

std::string NativeTest::copyOf(const std::string& name, const std::string& file_name) {
  std::filesystem::remove(scratch / file_name);
  std::filesystem::copy_file(fixture(name), scratch / file_name);
  return scratch / file_name;
}

}  // namespace jloupe::agent
