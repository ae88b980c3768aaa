#include "agent/classfile/probe_calls.h"

#include "agent/classfile/bytecode.h"

namespace jloupe::agent::classfile {
namespace {

// The same in the caller's class and in the constructor's own, short to push, and never 0.
std::int32_t keyOf(const Member& constructor) {
  const std::hash<std::string_view> hash;
  return static_cast<std::int32_t>(
      (hash(constructor.holder) + 31 * hash(constructor.descriptor)) % INT16_MAX + 1);
}

}  // namespace

std::string ProbeCalls::enter(SiteId method) {
  return push(method) + call("enter", "(I)J") + access(kLstore);
}

std::string ProbeCalls::enterConstructor(SiteId method, const Member& own) {
  return push(method) + push(keyOf(own)) + call("enterConstructor", "(II)J") + access(kLstore);
}

std::string ProbeCalls::exit() {
  return access(kLload) + call("exit", "(J)V");
}

std::string ProbeCalls::beforeSuper(const Member& called) {
  return access(kLload) + push(keyOf(called)) + call("beforeSuper", "(JI)V");
}

std::string ProbeCalls::afterSuper() {
  return access(kLload) + call("afterSuper", "(J)V");
}

std::string ProbeCalls::caught(SiteId method) {
  return access(kLload) + push(method) + call("caught", "(JI)V");
}

std::string ProbeCalls::allocated(SiteId site) {
  return push(site) + call("allocated", "(I)V");
}

std::string ProbeCalls::allocatedNested(int level, SiteId site) {
  return static_cast<char>(kDup) + push(level) + push(site) +
         call("allocatedNested", "(Ljava/lang/Object;II)V");
}

std::string ProbeCalls::call(std::string_view name, std::string_view descriptor) {
  return ByteWriter()
      .u1(kInvokeStatic)
      .u2(pool_.addMethod({kProbeClass, name, descriptor}))
      .bytes();
}

std::string ProbeCalls::push(std::int32_t value) {
  if (value <= INT16_MAX) return ByteWriter().u1(kSipush).u2(value).bytes();
  return ByteWriter().u1(kLdcW).u2(pool_.addInteger(value)).bytes();
}

std::string ProbeCalls::access(std::uint8_t opcode) const {
  if (token_local_ <= UINT8_MAX) return ByteWriter().u1(opcode).u1(token_local_).bytes();
  return ByteWriter().u1(kWide).u1(opcode).u2(token_local_).bytes();
}

}  // namespace jloupe::agent::classfile
