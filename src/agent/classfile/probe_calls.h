#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "agent/classfile/constant_pool.h"

namespace jloupe::agent::classfile {

// See java/probe/JloupeProbe1.java.
inline constexpr std::string_view kProbeClass = "java/lang/JloupeProbe1";

// Names a method or an allocation for as long as the JVM runs.
enum class SiteId : std::int32_t {};

// The instructions that call the probe from one method, which keeps its token in a local.
class ProbeCalls {
 public:
  static constexpr std::size_t kMostStackWords = 3;

  ProbeCalls(ConstantPool& pool, std::uint16_t token_local)
      : pool_(pool), token_local_(token_local) {}

  std::string enter(SiteId method);
  std::string enterConstructor(SiteId method, const Member& own);
  std::string exit();
  std::string beforeSuper(const Member& called);
  std::string afterSuper();
  std::string caught(SiteId method);
  std::string allocated(SiteId site);
  // With the outermost array on the stack, where it stays.
  std::string allocatedNested(int level, SiteId site);

 private:
  std::string call(std::string_view name, std::string_view descriptor);
  std::string push(std::int32_t value);
  std::string push(SiteId site) { return push(static_cast<std::int32_t>(site)); }
  [[nodiscard]] std::string access(std::uint8_t opcode) const;

  ConstantPool& pool_;
  std::uint16_t token_local_;
};

}  // namespace jloupe::agent::classfile
