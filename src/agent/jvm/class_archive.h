#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "agent/hotspot/vm_tables.h"

// A JVM may write its classes to a CDS archive or an AOT cache, for later JVMs to start from.

namespace jloupe::agent {

enum class Archiving : std::uint8_t {
  None,
  AfterProgram,  // It runs a program, and may write an archive of the classes that it loaded.
  Only,          // It writes an archive, and runs no program.
};

// The entries of the JVM's flags file, and then its arguments.
std::vector<std::string> jvmOptionsIn(const VmTables& tables);

Archiving archivingOf(std::span<const std::string> options);

// HotSpot would archive a class with its probes, and later JVMs could not run it. Throws
// std::runtime_error if this JVM may write an archive.
void requireClassesAreNotArchived(std::span<const std::string> options);

}  // namespace jloupe::agent
