#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "agent/hotspot/layout.h"

namespace jloupe::agent {

// What HotSpot keeps of a class and JVMTI does not tell. Each function takes a `Method*` of the
// class. The caller keeps the class from being redefined meanwhile.
class ClassData {
 public:
  using Numbers = std::vector<std::uint16_t>;

  // These are as in a class file, without their counts.
  struct MethodTables {
    Numbers handlers;
    std::optional<Numbers> parameters;
  };

  ClassData(const VmTables& tables, const MethodLayout& method,
            int jdk_version);  // Throws UnsupportedJvm.

  [[nodiscard]] MethodTables tablesOf(Address method) const;
  // For each, the constant of its handle and then those of its arguments.
  [[nodiscard]] std::vector<Numbers> bootstrapMethodsOf(Address method) const;
  // Every redefinition and retransformation gives the class another one.
  [[nodiscard]] Address poolOf(Address method) const;
  [[nodiscard]] bool hasBreakpoints(Address method) const;

  // The first time that an agent changes a class, HotSpot caches the class file that the agent was
  // given, and it starts every later retransformation from that. No table names the field. This
  // finds it if `bytes` point into the cache, and else returns null.
  [[nodiscard]] Address* findCachedFile(Address method, const void* bytes) const;
  // Whether a redefinition leaves that cache as it is, so that a retransformation undoes it.
  [[nodiscard]] bool letsCachedFilesGoStale() const { return lets_cached_files_go_stale_; }
  [[nodiscard]] bool isMetaspaceLimited() const { return is_metaspace_limited_; }

 private:
  MethodLayout method_;
  Address class_size_;
  Field<Address> breakpoints_;
  Field<Address> bootstrap_offsets_;
  Field<Address> bootstrap_entries_;  // Most JDKs keep the offsets in the same array.
  std::uint16_t annotation_flags_;
  std::uint16_t has_generic_signature_;
  std::uint16_t has_parameters_;
  std::uint16_t has_checked_exceptions_;
  std::uint16_t has_handlers_;
  bool lets_cached_files_go_stale_;
  bool is_metaspace_limited_;
};

}  // namespace jloupe::agent
