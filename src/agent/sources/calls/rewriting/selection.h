#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/options/agent_options.h"

namespace jloupe::agent {

// Class names are as in Java source here: "java.net.URLClassLoader".
struct LoaderDescription {
  std::vector<std::string> types;  // Its class first, then all its superclasses and interfaces.
  std::string name;                // Empty if it has none.
  bool is_of_jdk = false;
};

// Which methods get probes. docs/reference/calls.md has the rules.
class CallSelection {
 public:
  explicit CallSelection(const CallOptions& options);

  [[nodiscard]] bool chooses(const LoaderDescription& loader) const;

  // The patterns that can apply to one class of a chosen loader.
  class InClass {
   public:
    [[nodiscard]] bool mayChooseAny() const { return !included_.empty(); }
    [[nodiscard]] bool chooses(std::string_view method) const;

   private:
    friend CallSelection;

    std::string prefix_;
    std::string shown_prefix_;  // With the stable name that reports give a generated class.
    std::vector<std::string> included_;
    std::vector<std::string> excluded_;
  };

  // `name` is as the JVM spells it.
  [[nodiscard]] InClass inClass(std::string_view name, bool has_jdk_loader) const;

 private:
  std::vector<std::string> included_;
  std::vector<std::string> excluded_;
  std::vector<std::string> loaders_;
};

std::string withDots(std::string_view name);

}  // namespace jloupe::agent
