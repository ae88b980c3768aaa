#pragma once

#include <cstdint>
#include <span>
#include <string>

// A JVM may write its classes to a CDS archive or an AOT cache, for later JVMs to start from.

namespace jloupe::agent {

enum class Archiving : std::uint8_t {
  None,
  AfterProgram,  // It runs a program, and may write an archive of the classes that it loaded.
  Only,          // It writes an archive, and runs no program.
};

// `options` are the JVM's arguments, and the entries of its flags file.
Archiving archivingOf(std::span<const std::string> options);

// HotSpot would archive a class with its probes, and later JVMs could not run it. Throws
// std::runtime_error if this JVM may write an archive.
void requireClassesAreNotArchived(std::span<const std::string> options);

}  // namespace jloupe::agent
