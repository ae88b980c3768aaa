#pragma once

#include <cstdint>

namespace jloupe::tool {

// Whether the names of sampled methods tell overloads apart, and how.
enum class Overloads : std::uint8_t {
  Merged,
  Apart,        // "App.f(int, java.lang.String)"
  ByDescriptor  // "App.f(ILjava/lang/String|)V", as async-profiler prints it.
};

// What an output shows. Leaving out the rest saves much of the time that reading takes.
struct Needs {
  bool lines = true;
  bool instructions = true;  // If not, code has only what quality figures and native lines need.

  bool operator==(const Needs&) const = default;
};

// What the frames of a JFR recording become.
struct Naming {
  Overloads overloads = Overloads::Merged;
  bool has_libraries = false;  // "libjvm.so`JVM_Sleep"
  bool is_java_only = false;   // Stacks have no frames of native code, the JVM or the kernel.
  bool is_simple = false;  // Files name classes without their packages. Filters still see those.
  Needs needs{};

  bool operator==(const Naming&) const = default;
};

}  // namespace jloupe::tool
