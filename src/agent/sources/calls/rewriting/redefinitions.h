#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "agent/sources/calls/catalog.h"
#include "agent/sources/calls/rewriting/loaded_code.h"

namespace jloupe::agent {

// The class files that other agents and debuggers have redefined classes with. On JDK 8 to 17, a
// retransformation starts from the cached file all the same. For any thread, in a ClassFileLoadHook
// for the class.
class Redefinitions {
 public:
  // The JVM may yet refuse it.
  void propose(const ClassKey& type, const LoadedCode& code, std::string_view class_file);
  [[nodiscard]] bool hasAny(const ClassKey& type) const;
  // The last that the JVM accepted, if the class still has that code.
  std::optional<std::string> newest(const ClassKey& type, const LoadedCode& code);

  // A retransformation that waits for the class may hold its cached file after the class has let
  // go.
  void markAsCached(const ClassKey& type, std::string_view class_file);
  [[nodiscard]] bool wasCached(const ClassKey& type, std::string_view class_file) const;

  void keepOnlyClassesWithProbes(const Catalog& catalog);

 private:
  struct History {
    std::string accepted;
    std::string proposed;
    Address version_before_proposal = 0;
    const char* cached_file = nullptr;

    void settle(const LoadedCode& code);
  };

  mutable std::mutex mutex_;
  std::map<ClassKey, History> classes_;
};

}  // namespace jloupe::agent
