#include "agent/control/xrun_folder.h"

#include <dlfcn.h>

#include <string>

#include "agent/jvmti/calls.h"

namespace jloupe::agent {

void removeXrunFolder(jvmtiEnv* jvmti) {
  constexpr const char* kProperty = "sun.boot.library.path";
  Dl_info own{};
  dladdr(reinterpret_cast<void*>(&removeXrunFolder), &own);
  const std::string library = own.dli_fname;
  const std::string entry = ":" + library.substr(0, library.rfind("/lib/libjloupe.so")) + ":";

  char* value = nullptr;
  jvmti->GetSystemProperty(kProperty, &value);
  std::string folders = takeString(jvmti, value) + ":";
  if (folders.find(entry) == std::string::npos) return;
  for (std::size_t at = 0; (at = folders.find(entry)) != std::string::npos;) {
    folders.replace(at, entry.size(), ":");
  }
  folders.pop_back();
  jvmti->SetSystemProperty(kProperty, folders.c_str());
}

}  // namespace jloupe::agent
