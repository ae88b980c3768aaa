#include "tool/import/jfr/readers/code_reader.h"

#include <algorithm>

#include "common/jfr/types.h"
#include "tool/import/jfr/readers/method_name.h"
#include "tool/profile/text.h"

namespace jloupe::tool::jfr_import {
namespace {

// The bytes of a Latin-1 string.
std::string_view binaryOf(const Record& event, std::string_view field) {
  Cursor cursor(event.bytes(field));
  if (StringEncoding{cursor.byte()} != StringEncoding::Latin1) throw Malformed();
  return cursor.bytes(cursor.count());
}

std::uint32_t indexBelow(std::uint64_t index, std::size_t size) {
  if (index >= size) throw Malformed();
  return static_cast<std::uint32_t>(index);
}

Compilation compilationOf(const Record& event, const Constants& constants) {
  return {.id = static_cast<std::int32_t>(event.number("compileId")),
          .compiler = constants.text(event, "compiler"),
          .tier = static_cast<int>(event.number("tier")),
          .is_osr = event.number("osr") != 0,
          .is_detailed = event.number("detailed") != 0,
          .verified_entry = static_cast<std::uint32_t>(event.number("verifiedEntry")),
          .stubs_offset = static_cast<std::uint32_t>(event.number("stubsOffset"))};
}

CodeKind kindOfCode(const Record& event, const Constants& constants) {
  if (event.field("library") != nullptr) return CodeKind::Native;
  const std::string kind = constants.text(event, "kind");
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

LoggedParts loggedPartsOf(const Record& event, const Constants& constants) {
  const bool is_arm = constants.text(event, "architecture") == "aarch64";
  LoggedParts parts{is_arm ? Architecture::AArch64 : Architecture::X86_64,
                    textsOf(binaryOf(event, "printed")),
                    textsOf(binaryOf(event, "callees")),
                    {}};
  for (Cursor packed(binaryOf(event, "gaps")); packed.remaining() > 0;) {
    const std::uint32_t begin = nextOffset(packed, parts.gaps.empty() ? 0 : parts.gaps.back().end);
    parts.gaps.push_back({begin, nextOffset(packed, begin)});
  }
  return parts;
}

}  // namespace

void CodeReader::reserve(RecordingId recording, KnownCode& known) {
  const Type* generated = chunk_.metadata->find("jloupe.Code");
  const Type* native = chunk_.metadata->find("jloupe.NativeCode");
  const Type* source_file = chunk_.metadata->find("jloupe.SourceFile");
  const Type* logged = chunk_.metadata->find("jloupe.LoggedCode");
  if (generated == nullptr) return;
  for (const Event& event : chunk_.events) {
    if (event.type == nullptr || (event.type != generated && event.type != native &&
                                  event.type != source_file && event.type != logged)) {
      continue;
    }
    try {
      Cursor cursor = chunk_.fieldsOf(event);
      const Record record(*event.type, cursor);
      if (event.type == source_file) {
        readSourceFile(record);
        continue;
      }
      if (event.type == logged) {
        const auto code = known.find(record.number("id"));
        if (code != known.end())
          profile_.code[code->second].logged = loggedPartsOf(record, constants_);
        continue;
      }
      if (record.field("method") == nullptr) throw Malformed();
      const auto [entry, is_new] = known.try_emplace(record.number("id"), profile_.code.nextId());
      if (is_new) profile_.code[profile_.code.add({})].recording = recording;
      reserved_.push_back({&event, entry->second});
    } catch (const Malformed&) {
      damage_.corrupt = true;
    }
  }
}

void CodeReader::fill() {
  for (const auto& [event, id] : reserved_) {
    Code& code = profile_.code[id];
    if (!code.bytes.empty() || !code.scopes.empty()) continue;
    Cursor cursor = chunk_.fieldsOf(*event);
    const Record record(*event->type, cursor);
    readCode(record, code);
    if (code.kind == CodeKind::Native || code.size == 0) code.logged.reset();
    if (code.kind == CodeKind::Native) continue;
    try {
      Code whole = code;
      readBody(record, whole);
      code = std::move(whole);
    } catch (const Malformed&) {
      damage_.corrupt = true;
    }
  }
}

void CodeReader::readCode(const Record& event, Code& code) {
  code.kind = kindOfCode(event, constants_);
  const bool is_java = code.kind == CodeKind::Compiled;
  code.name = methodOf(event.field("method")->type, event.number("method"), is_java);
  code.address = event.number("address");
  code.size = static_cast<std::uint32_t>(event.number("size"));
  if (is_java) {
    code.compilation = compilationOf(event, constants_);
    if (const auto method = constants_.follow(event, "method")) {
      code.descriptor = constants_.text(*method, "descriptor");
      if (code.descriptor == jfr::kUnknownDescriptor) code.descriptor.clear();
    }
  } else if (code.kind == CodeKind::Native) {
    code.library = {.path = constants_.text(event, "library"),
                    .build_id = constants_.text(event, "buildId"),
                    .address = event.number("fileAddress")};
  }
}

void CodeReader::readBody(const Record& event, Code& code) {
  code.bytes = binaryOf(event, "bytes");
  if (code.bytes.empty() && !code.logged) return;
  if (code.logged ? code.bytes.size() > code.size : code.bytes.size() != code.size)
    throw Malformed();

  const Field* methods = event.field("methods");
  if (methods == nullptr || methods->encoding != Encoding::Struct) throw Malformed();
  Cursor list(event.bytes("methods"));
  std::vector<std::uint64_t> keys(list.count());
  for (std::uint64_t& key : keys) key = Record(*methods->type, list).number("method");
  const auto methodAt = [&](std::uint64_t index, bool is_java) {
    return methodOf(event.field("method")->type, keys[indexBelow(index, keys.size())], is_java);
  };

  for (Cursor packed(binaryOf(event, "scopes")); packed.remaining() > 0;) {
    CodeScope scope{.method = methodAt(packed.varint(), true)};
    if (const auto line = static_cast<std::int32_t>(packed.varint()); line > 0) scope.line = line;
    scope.bytecode_index = static_cast<std::int32_t>(packed.varint() - 1);
    if (const std::uint64_t back = packed.varint(); back > 0) {
      scope.caller = indexBelow(code.scopes.size() - back, code.scopes.size());
    }
    code.scopes.push_back(scope);
  }
  std::uint64_t offset = 0;
  for (Cursor packed(binaryOf(event, "records")); packed.remaining() > 0;) {
    offset += indexBelow(packed.varint(), code.size + std::size_t{1});
    code.records.push_back({indexBelow(offset, code.size + std::size_t{1}),
                            indexBelow(packed.varint(), code.scopes.size())});
  }
  std::uint64_t address = 0;
  for (Cursor packed(binaryOf(event, "targets")); packed.remaining() > 0;) {
    address += packed.varint();
    const std::uint64_t name = packed.varint();
    code.targets.push_back(
        {address, std::string(profile_.stacks[methodAt(name / 2, name % 2 == 1)])});
  }
  std::ranges::stable_sort(code.targets, {}, &NamedAddress::address);
}

void CodeReader::readSourceFile(const Record& event) {
  const auto type = constants_.follow(event, "type");
  if (!type) return;
  std::string name = constants_.text(*type, "name");
  std::ranges::replace(name, '/', '.');
  profile_.source_files[name] = constants_.text(event, "file");
}

MethodId CodeReader::methodOf(const Type* pool, std::uint64_t key, bool is_java) {
  const auto [entry, is_new] = methods_.try_emplace(std::pair(key, is_java));
  if (is_new) {
    entry->second =
        profile_.stacks.internMethod(nameOf(constants_.find(pool, key), is_java, constants_).shown);
  }
  return entry->second;
}

}  // namespace jloupe::tool::jfr_import
