#include "tool/import/jfr/readers/code_reader.h"

#include <algorithm>

#include "common/jfr/types.h"
#include "tool/profile/java_types.h"
#include "tool/profile/text.h"

namespace jloupe::tool::jfr_import {
namespace {

std::uint32_t indexBelow(std::uint64_t index, std::size_t size) {
  if (index >= size) throw Malformed();
  return static_cast<std::uint32_t>(index);
}

Compilation compilationOf(const schema::Code& event) {
  return {.id = static_cast<std::int32_t>(event.compile_id),
          .compiler = event.compiler,
          .tier = static_cast<int>(event.tier),
          .is_osr = event.is_osr,
          .is_detailed = event.is_detailed,
          .verified_entry = event.verified_entry,
          .stubs_offset = event.stubs_offset};
}

CodeKind kindOfCode(std::string_view kind) {
  if (kind == "compiled") return CodeKind::Compiled;
  return kind == "interpreter" ? CodeKind::Interpreter : CodeKind::Stub;
}

std::uint32_t nextOffset(Cursor& packed, std::uint32_t before) {
  return before + indexBelow(packed.varint(), kLargestCode + 1 - before);
}

std::vector<CodeText> textsOf(std::string_view bytes) {
  std::vector<CodeText> texts;
  for (Cursor packed(bytes); packed.remaining() > 0;) {
    const std::uint32_t offset = nextOffset(packed, texts.empty() ? 0 : texts.back().offset);
    texts.push_back({offset, toUtf8(packed.bytes(packed.count()))});
  }
  return texts;
}

LoggedParts loggedPartsOf(const schema::LoggedCode& event) {
  const bool is_arm = event.architecture == "aarch64";
  LoggedParts parts{is_arm ? Architecture::AArch64 : Architecture::X86_64,
                    textsOf(event.printed.bytes),
                    textsOf(event.callees.bytes),
                    {}};
  for (Cursor packed(event.gaps.bytes); packed.remaining() > 0;) {
    const std::uint32_t begin = nextOffset(packed, parts.gaps.empty() ? 0 : parts.gaps.back().end);
    parts.gaps.push_back({begin, nextOffset(packed, begin)});
  }
  return parts;
}

}  // namespace

void CodeReader::read(schema::Code event) {
  const CodeId code = reserve(event.id);
  reserved_.push_back({.code = code, .event = std::move(event)});
}

void CodeReader::read(const schema::NativeCode& event) {
  reserved_.push_back({.code = reserve(event.id), .event = event});
}

CodeId CodeReader::reserve(std::uint64_t id) {
  IdVector<CodeId, Code>& all = in_.profile.code;
  const auto [entry, is_new] = in_.state.code.try_emplace(id, all.nextId());
  if (is_new) all[all.add({})].recording = in_.state.id;
  return entry->second;
}

void CodeReader::read(const schema::LoggedCode& event) {
  const auto code = in_.state.code.find(event.id.value);
  if (code != in_.state.code.end()) in_.profile.code[code->second].logged = loggedPartsOf(event);
}

void CodeReader::read(const schema::SourceFile& event) {
  const auto type = in_.constants.find(event.type);
  if (!type) return;
  in_.profile.source_files[sourceNameOfClass(in_.constants.text(*type, "name"))] = event.file;
}

void CodeReader::fill() {
  for (const Reserved& reserved : reserved_) {
    Code& code = in_.profile.code[reserved.code];
    if (!code.bytes.empty() || !code.scopes.empty()) continue;
    std::visit([&](const auto& event) { fillFrom(event, code); }, reserved.event);
  }
}

void CodeReader::fillFrom(const schema::NativeCode& event, Code& code) {
  code.kind = CodeKind::Native;
  code.name = methodOf(event.method, false);
  code.address = event.address;
  code.size = event.size;
  code.library = {.path = in_.constants.text(event.library),
                  .build_id = in_.constants.text(event.build_id),
                  .address = event.file_address};
  code.logged.reset();
}

void CodeReader::fillFrom(const schema::Code& event, Code& code) {
  code.kind = kindOfCode(event.kind);
  const bool is_java = code.kind == CodeKind::Compiled;
  const bool needs_instructions = in_.profile.naming.needs.instructions;
  if (is_java) code.compilation = compilationOf(event);
  if (event.is_detailed && !needs_instructions) return;
  code.name = methodOf(event.method, is_java);
  code.address = event.address;
  code.size = event.size;
  if (code.size == 0) code.logged.reset();
  if (is_java) {
    if (!event.is_detailed) noteInlinedMethods(event, code.name);
    if (const auto method = in_.constants.find(event.method)) {
      code.descriptor = in_.constants.text(*method, "descriptor");
      if (code.descriptor == jfr::kUnknownDescriptor) code.descriptor.clear();
    }
  }
  if (!needs_instructions) return;
  try {
    Code whole = code;
    fillBody(event, whole);
    code = std::move(whole);
  } catch (const Malformed&) {
    in_.damage.corrupt = true;
  }
}

void CodeReader::noteInlinedMethods(const schema::Code& event, MethodId compiled) {
  constexpr std::size_t kMostMethods = 256;
  for (const schema::StackFrame& frame : event.methods.elements) {
    if (in_.constants.text(frame.type) != "Inlined") continue;
    const MethodId method = methodOf(frame.method, true);
    std::vector<MethodId>& known = in_.profile.inlined_methods[compiled];
    if (known.size() < kMostMethods && std::ranges::count(known, method) == 0) {
      known.push_back(method);
    }
  }
}

void CodeReader::fillBody(const schema::Code& event, Code& code) {
  code.bytes = event.bytes.bytes;
  if (code.bytes.empty() && !code.logged) return;
  if (code.logged ? code.bytes.size() > code.size : code.bytes.size() != code.size)
    throw Malformed();

  const std::vector<schema::StackFrame>& methods = event.methods.elements;
  const auto methodAt = [&](std::uint64_t index, bool is_java) {
    return methodOf(methods[indexBelow(index, methods.size())].method, is_java);
  };

  for (Cursor packed(event.scopes.bytes); packed.remaining() > 0;) {
    CodeScope scope{.method = methodAt(packed.varint(), true)};
    if (const auto line = static_cast<std::int32_t>(packed.varint()); line > 0) scope.line = line;
    scope.bytecode_index = static_cast<std::int32_t>(packed.varint() - 1);
    if (const std::uint64_t back = packed.varint(); back > 0) {
      scope.caller = indexBelow(code.scopes.size() - back, code.scopes.size());
    }
    code.scopes.push_back(scope);
  }
  std::uint64_t offset = 0;
  for (Cursor packed(event.records.bytes); packed.remaining() > 0;) {
    offset += indexBelow(packed.varint(), code.size + std::size_t{1});
    code.records.push_back({indexBelow(offset, code.size + std::size_t{1}),
                            indexBelow(packed.varint(), code.scopes.size())});
  }
  std::uint64_t address = 0;
  for (Cursor packed(event.targets.bytes); packed.remaining() > 0;) {
    address += packed.varint();
    const std::uint64_t name = packed.varint();
    code.targets.push_back(
        {address, std::string(in_.profile.stacks[methodAt(name / 2, name % 2 == 1)])});
  }
  std::ranges::stable_sort(code.targets, {}, &NamedAddress::address);
}

MethodId CodeReader::methodOf(schema::MethodRef method, bool is_java) {
  const auto [entry, is_new] = methods_.try_emplace(std::pair(method.key, is_java));
  if (is_new) {
    entry->second = in_.profile.stacks.internMethod(
        in_.namer.nameOf(in_.constants.find(method), is_java).shown);
  }
  return entry->second;
}

}  // namespace jloupe::tool::jfr_import
