#include "agent/threads/foreign_code.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "agent/native/imports/loaded_libraries.h"
#include "agent/threads/guarded_calls.h"

namespace jloupe::agent::foreign_code {
namespace {

std::array<char, PATH_MAX> libjvm_file{};
std::string_view jdk_folder;
std::atomic<bool> was_seen{false};
std::atomic<bool> has_escaped{false};
std::atomic<unsigned long long> loads_when_absent{0};

std::mutex guard_mutex;
int guards_in_use = 0;
unsigned long long loads_when_guarded = 0;

// The loader searches all libraries for each one's handle, so the work grows with their square.
constexpr std::size_t kMostLibraries = 2048;

// What the JDK itself links or loads, and the profiler.
constexpr auto kSystemLibraries = std::to_array<std::string_view>(
    {"ld-linux", "ld-musl-", "linux-vdso.", "libc.", "libm.", "libdl.", "librt.", "libpthread.",
     "libz.", "libstdc++.", "libgcc_s.", "libnss_", "libresolv.", "libnuma.", "libjloupe"});

// The marks of libffi, JNA, JNR and LWJGL, which call functions by their addresses.
constexpr std::array kBridgeSymbols{"ffi_call", "Java_com_sun_jna_Native_findSymbol",
                                    "Java_com_kenai_jffi_Foreign_dlsym",
                                    "Java_org_lwjgl_system_linux_DynamicLinkLoader_ndlsym"};

// Each library is known by an address in its code. The scan runs under the loader's lock, and so
// allocates nothing.
struct Scan {
  std::span<Address> room;
  std::size_t foreign = 0;  // It may be more than there is room for.
  Address program = 0;
  bool has_launcher = false;

  void add(Address code) {
    if (foreign < room.size()) room[foreign] = code;
    ++foreign;
  }
};

int scanLibrary(dl_phdr_info* library, std::size_t /*size*/, void* argument) {
  auto& scan = *static_cast<Scan*>(argument);
  const std::string_view path = library->dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const auto starts_name = [&](std::string_view start) { return name.starts_with(start); };
  const AddressRange code = codeOf(*library);
  // The agent's file may have any name, such as async-profiler's.
  if (code.begin == 0 || code.contains(reinterpret_cast<Address>(countLoads))) return 0;
  if (scan.program == 0) {  // It comes first. Only musl gives it a name.
    scan.program = code.begin;
  } else if (path.empty()) {
    return 0;
  } else if (name == "libjli.so") {
    scan.has_launcher = true;
  } else if ((jdk_folder.empty() || !path.starts_with(jdk_folder)) &&
             std::ranges::none_of(kSystemLibraries, starts_name)) {
    scan.add(code.begin);
  }
  return 0;
}

Scan scanLibraries(std::span<Address> room) {
  Scan scan{.room = room};
  dl_iterate_phdr(scanLibrary, &scan);
  // Without the JDK's own launcher, the program itself is foreign.
  if (!scan.has_launcher && scan.program != 0) scan.add(scan.program);
  return scan;
}

// The handle waits until a library that is being loaded is whole, and then keeps it loaded.
// False if `action` was for any library, or one could not be found.
using LibraryAction = std::function<bool(const Library&, void* handle)>;
bool forEachForeignLibrary(LibraryTable& libraries, const LibraryAction& action) {
  std::vector<Address> room(kMostLibraries);
  const Scan scan = scanLibraries(room);
  bool is_whole = scan.foreign <= room.size();
  room.resize(std::min(scan.foreign, room.size()));
  for (const Address code : room) {
    const Library* library = libraries.find(code);
    if (library == nullptr) {
      Dl_info still_loaded{};
      is_whole = is_whole && dladdr(reinterpret_cast<void*>(code), &still_loaded) == 0;
    } else if (void* handle = dlopen(code == scan.program ? nullptr : library->path.data(),
                                     RTLD_LAZY | RTLD_NOLOAD)) {
      is_whole = action(*library, handle) && is_whole;
      dlclose(handle);
    }
  }
  return is_whole;
}

bool guardLibrary(const Library& library, void* handle) {
  const auto is_exported = [&](const char* symbol) { return dlsym(handle, symbol) != nullptr; };
  return std::ranges::none_of(kBridgeSymbols, is_exported) && guarded_calls::guardImports(library);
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
  if (is_downcall) was_seen = has_escaped = true;
  return is_downcall;
}

bool isPresent() {
  if (was_seen) return true;
  const unsigned long long loads = countLoads();
  if (loads == loads_when_absent) return false;
  if (scanLibraries({}).foreign > 0) return was_seen = true;
  loads_when_absent = loads;
  return false;
}

bool escapesGuards() {
  return has_escaped;
}

Guard::Cover Guard::update() {
  if (!isPresent()) return Cover::NotNeeded;
  const std::scoped_lock lock(guard_mutex);
  if (!std::exchange(is_used_, true)) ++guards_in_use;
  // With too many, guarding some would only hold up the first samples.
  if (!has_escaped && loads_when_guarded == 0 && scanLibraries({}).foreign > kMostLibraries)
    has_escaped = true;
  // A library may be loaded while the others get their guards.
  while (!has_escaped && countLoads() != loads_when_guarded) {
    loads_when_guarded = countLoads();
    if (!forEachForeignLibrary(libraries_, guardLibrary)) has_escaped = true;
  }
  return has_escaped ? Cover::Incomplete : Cover::Whole;
}

void Guard::release() {
  const std::scoped_lock lock(guard_mutex);
  if (!std::exchange(is_used_, false) || --guards_in_use > 0) return;
  guarded_calls::cancelSignals();
  if (std::exchange(loads_when_guarded, 0) == 0) return;
  forEachForeignLibrary(libraries_, [](const Library& library, void* /*handle*/) {
    guarded_calls::restoreImports(library);
    return true;
  });
}

}  // namespace jloupe::agent::foreign_code
