#include "agent/writer/code_event.h"

#include <algorithm>

namespace jloupe::agent {
namespace {

const char* compilerName(Compiler compiler) {
  switch (compiler) {
    case Compiler::C1: return "c1";
    case Compiler::C2: return "c2";
    case Compiler::Jvmci: return "jvmci";
    case Compiler::None: break;
  }
  return "";
}

}  // namespace

CodeEvent::CodeEvent(const Head& head, CodeCopy copy, MethodEncoder& names)
    : head_(head), bytes_(std::move(copy.bytes)) {
  for (const MethodRecord* method : copy.methods)
    methods_.push_back(names.java(*method, copy.edition));
  for (std::uint32_t at = 0; at < copy.scopes.size(); ++at) {
    const auto& [method, bytecode_index, caller] = copy.scopes[at];
    scopes_.put(method, std::max(copy.methods[method]->lineAt(bytecode_index), 0),
                bytecode_index + 1, at - caller.value_or(at));
  }
  std::uint32_t before = 0;
  for (const auto& [offset, scope] : copy.records) {
    records_.put(offset - std::exchange(before, offset), scope);
  }
  for (const auto& [address, method, library, stub] : copy.targets) {
    Target target{address, ConstantId::None, method != nullptr, Frame::nativeGap()};
    if (library != nullptr) {
      target.function = Frame::native(static_cast<std::uint16_t>(library->id),
                                      static_cast<std::uint32_t>(address - library->bias));
    } else {
      target.name = method != nullptr ? names.java(*method, copy.edition) : names.stub(stub);
    }
    targets_.push_back(target);
  }
}

void CodeEvent::appendNativeTargets(std::vector<Frame>& frames) const {
  for (const Target& target : targets_) {
    if (target.name == ConstantId::None) frames.push_back(target.function);
  }
}

void CodeEvent::put(const MethodEncoder& names, jfr::Encoder& events) {
  jfr::Encoder targets;
  Address before = 0;
  for (const auto& [address, name, is_java, function] : targets_) {
    const ConstantId method = name == ConstantId::None ? names.function(function)->method : name;
    targets.put(address - std::exchange(before, address), 2 * indexOf(method) + (is_java ? 1 : 0));
  }
  jfr::Encoder methods;
  methods.put(methods_.size());
  // As stack frames, the only things of which `jfr print` can print an array.
  for (const ConstantId method : methods_) methods.put(method, 0, 0, jfr::FrameType::Compiled);

  const CompiledCodeRecord& made = head_.compilation;
  events.putEvent(jfr::TypeId::Code, head_.time, head_.id, head_.kind, head_.method,
                  made.code.begin, made.code.end - made.code.begin, made.compile_id,
                  compilerName(made.compiler), made.tier, made.is_osr, head_.is_detailed,
                  made.verified_entry, made.stubs_offset, jfr::Binary{bytes_},
                  jfr::Encoded{methods.bytes()}, jfr::Binary{scopes_.bytes()},
                  jfr::Binary{records_.bytes()}, jfr::Binary{targets.bytes()});
}

std::uint32_t CodeEvent::indexOf(ConstantId method) {
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find(methods_, method) - methods_.begin());
  if (index == methods_.size()) methods_.push_back(method);
  return index;
}

}  // namespace jloupe::agent
