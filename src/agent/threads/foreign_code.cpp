#include "agent/threads/foreign_code.h"

#include <link.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <cstdlib>

namespace jloupe::agent::foreign_code {
namespace {

std::array<char, PATH_MAX> libjvm_file{};
std::string_view jdk_folder;
std::atomic<bool> was_seen{false};
std::atomic<unsigned long long> loads_when_absent{0};

// What the JDK itself links or loads, and the profiler.
constexpr auto kSystemLibraries = std::to_array<std::string_view>(
    {"ld-linux", "linux-vdso.", "libc.", "libm.", "libdl.", "librt.", "libpthread.", "libz.",
     "libstdc++.", "libgcc_s.", "libnss_", "libresolv.", "libjloupe"});

struct Scan {
  unsigned long long loads = 0;
  bool is_unchanged = false;
  bool has_launcher = false;  // Without the JDK's own, the program itself is foreign.
  bool has_foreign_library = false;
};

// It runs under the loader's lock, and so allocates nothing.
int scanLibrary(dl_phdr_info* library, std::size_t /*size*/, void* argument) {
  auto& scan = *static_cast<Scan*>(argument);
  scan.loads = library->dlpi_adds;
  scan.is_unchanged = scan.loads == loads_when_absent;
  const std::string_view path = library->dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name == "libjli.so") {
    scan.has_launcher = true;
  } else if (!path.empty() && (jdk_folder.empty() || !path.starts_with(jdk_folder))) {
    scan.has_foreign_library = std::ranges::none_of(
        kSystemLibraries, [&](std::string_view start) { return name.starts_with(start); });
  }
  return scan.is_unchanged || scan.has_foreign_library ? 1 : 0;
}

}  // namespace

// The file is FOLDER/server/libjvm.so.
void findJdk(const char* libjvm_path) {
  if (realpath(libjvm_path, libjvm_file.data()) == nullptr) return;
  std::string_view folder = libjvm_file.data();
  folder = folder.substr(0, folder.rfind('/'));
  jdk_folder = folder.substr(0, folder.rfind('/') + 1);
}

// The foreign function API can call libc itself, and loads nothing for that.
bool noteStub(std::string_view name) {
  const bool is_downcall = name == "nep_invoker_blob" || name == "invoke_native_blob";
  if (is_downcall) was_seen = true;
  return is_downcall;
}

bool isPresent() {
  if (was_seen) return true;
  Scan scan;
  dl_iterate_phdr(scanLibrary, &scan);
  if (scan.is_unchanged) return false;
  if (scan.has_foreign_library || !scan.has_launcher) return was_seen = true;
  loads_when_absent = scan.loads;
  return false;
}

}  // namespace jloupe::agent::foreign_code
