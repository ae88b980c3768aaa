#include "tool/import/assembly/listings.h"

#include <algorithm>

#include "tool/import/lines.h"
#include "tool/profile/text.h"

namespace jloupe::tool::assembly {
namespace {

// More than this between two lines is no longer one listing.
constexpr std::uint32_t kWidestGap = 1024;
constexpr std::uint32_t kLongestInstruction = 15;

// Not a complaint of hsdis, such as "Fatal error: ...".
bool isInstruction(std::string_view body) {
  return !body.empty() && (body.front() < 'A' || body.front() > 'Z');
}

bool hasFourByteInstructions(const std::vector<CodeText>& printed) {
  return std::ranges::all_of(printed, [](const CodeText& line) { return line.offset % 4 == 0; });
}

// Where the log gave no range, or its lines end before the range does.
void settleEnd(Code& code) {
  LoggedParts& parts = code.logged.value();
  auto end = static_cast<std::uint32_t>(code.bytes.size());
  if (!parts.printed.empty()) {
    const std::uint32_t last = parts.printed.back().offset;
    const bool is_fixed = hasFourByteInstructions(parts.printed);
    end = last + (is_fixed ? 4 : 1);
    if (!is_fixed && code.size > last && code.size - last <= kLongestInstruction) end = code.size;
  }
  if (code.size == 0) code.size = end;
  if (end > 0 && end < code.size) parts.gaps.push_back({end, code.size});
  if (code.kind == CodeKind::Compiled && code.compilation.stubs_offset == 0) {
    code.compilation.stubs_offset = code.size;
  }
}

bool isSameCompilation(const Code& one, const Code& other) {
  const std::int32_t id = one.compilation.id;
  return one.name == other.name &&
         (id == other.compilation.id || id == 0 || other.compilation.id == 0);
}

}  // namespace

std::size_t Listings::add(const Heading& heading) {
  if (heading.time) latest_time_ = heading.time;
  CodeLogEntry& entry = entries_.emplace_back();
  entry.made_after = heading.kind == CodeKind::Compiled ? heading.time : latest_time_;
  entry.is_timed_at_printing = true;
  Code& code = entry.code;
  code.kind = heading.kind;
  code.name = stacks_.internMethod(heading.name);
  code.descriptor = heading.descriptor;
  code.address = heading.begin;
  code.size = static_cast<std::uint32_t>(heading.end - heading.begin);
  code.compilation = heading.compilation;
  code.logged.emplace();
  progress_.push_back({.has_range = heading.end != 0});
  return entries_.size() - 1;
}

void Listings::open(Cursor& cursor, const Heading& heading) {
  endComments(cursor);
  cursor = {};
  cursor.entry = printed_.emplace_back(add(heading));
}

void Listings::announce(const Heading& heading) {
  const std::size_t entry = add(heading);
  entries_[entry].is_timed_at_printing = false;
  progress_[entry].is_announcement = true;
}

bool Listings::isFresh(const Cursor& cursor) const {
  return cursor.entry && !progress_[*cursor.entry].last &&
         entries_[*cursor.entry].code.kind == CodeKind::Compiled;
}

bool Listings::isUnfinished(const Cursor& cursor) const {
  constexpr std::uint32_t kBytesInALine = 32;
  if (!cursor.entry) return false;
  const Code& code = entries_[*cursor.entry].code;
  const std::optional<std::uint32_t> last = progress_[*cursor.entry].last;
  return last && *last + (code.bytes.empty() ? kLongestInstruction : kBytesInALine) < code.size;
}

void Listings::addSection(Cursor& cursor, std::uint64_t begin, std::uint64_t end, bool is_stubs) {
  if (!isFresh(cursor)) return;
  const std::size_t entry = cursor.entry.value();
  Code& code = entries_[entry].code;
  if (!is_stubs && !progress_[entry].has_range) {
    code.address = begin;
    code.size = static_cast<std::uint32_t>(end - begin);
    progress_[entry].has_range = true;
  } else if (is_stubs && progress_[entry].has_range && begin == code.address + code.size &&
             end - code.address <= kLargestCode) {
    code.compilation.stubs_offset = code.size;
    code.size = static_cast<std::uint32_t>(end - code.address);
  }
}

bool Listings::holds(std::size_t entry, std::uint64_t address) const {
  const Code& code = entries_[entry].code;
  const Progress& progress = progress_[entry];
  const std::uint64_t offset = address - code.address;
  if (progress.last && offset - *progress.last > kWidestGap) return false;
  if (progress.has_range) return offset < code.size && (progress.last || offset <= kWidestGap);
  return !progress.last || offset < kLargestCode;
}

bool Listings::moveTo(Cursor& cursor, std::uint64_t address) {
  constexpr std::size_t kMostAtOnce = 32;
  // An extract has no heading but the method's name.
  const bool is_other_method = cursor.method && cursor.entry && progress_[*cursor.entry].last &&
                               !progress_[*cursor.entry].has_range &&
                               !entries_[*cursor.entry].code.descriptor.empty();
  if (cursor.entry && !is_other_method && holds(*cursor.entry, address)) return true;
  const auto recent = std::span(printed_).last(std::min(printed_.size(), kMostAtOnce));
  for (auto entry = recent.rbegin(); entry != recent.rend() && !is_other_method; ++entry) {
    if ((progress_[*entry].has_range || progress_[*entry].last) && holds(*entry, address)) {
      cursor.entry = *entry;
      return true;
    }
  }
  if (!cursor.method) return false;
  cursor.method->compilation.compiler = kUnknownCompiler;
  cursor.entry = printed_.emplace_back(add(*cursor.method));
  return true;
}

void Listings::addInstruction(Cursor& cursor, const AddressLine& line) {
  endComments(cursor);
  cursor.offset.reset();
  if (line.address > INT64_MAX || !moveTo(cursor, line.address)) return;
  const std::size_t entry = cursor.entry.value();
  Code& code = entries_[entry].code;
  Progress& progress = progress_[entry];
  if (!progress.has_range && !progress.last) code.address = line.address;
  const auto offset = static_cast<std::uint32_t>(line.address - code.address);
  cursor.offset = progress.last = offset;
  applyLabels(cursor, offset);

  std::vector<CodeText>& printed = code.logged.value().printed;
  if (!code.bytes.empty() || (printed.empty() && startsWithHexGroup(line.body))) {
    addBytes(entry, offset, line.body);
  } else if (isInstruction(line.body) && (printed.empty() || printed.back().offset < offset)) {
    printed.push_back({offset, std::string(line.body)});
  }
  if (!line.comment.empty()) addComment(cursor, line.comment);
}

void Listings::applyLabels(Cursor& cursor, std::uint32_t offset) {
  Code& code = entries_[cursor.entry.value()].code;
  if (cursor.method && code.kind == CodeKind::Compiled) {
    if (stacks_[code.name].empty()) code.name = stacks_.internMethod(cursor.method->name);
    if (stacks_[code.name] == cursor.method->name) code.descriptor = cursor.method->descriptor;
  }
  cursor.method.reset();
  if (std::exchange(cursor.is_at_verified_entry, false)) code.compilation.verified_entry = offset;
  if (std::exchange(cursor.is_at_stubs, false) && code.compilation.stubs_offset == 0) {
    code.compilation.stubs_offset = offset;
  }
}

void Listings::addBytes(std::size_t entry, std::uint32_t offset, std::string_view body) {
  Code& code = entries_[entry].code;
  if (offset < code.bytes.size()) return;
  if (offset > code.bytes.size()) {
    code.logged.value().gaps.push_back({static_cast<std::uint32_t>(code.bytes.size()), offset});
    code.bytes.resize(offset);
  }
  appendHexGroups(body, (progress_[entry].has_range ? code.size : kLargestCode) - offset,
                  code.bytes);
}

void Listings::addComment(Cursor& cursor, std::string_view comment) {
  constexpr std::string_view kRuntimeCall = "{runtime_call ";
  if (!cursor.offset) return;
  comment = trimmed(comment);
  if (comment.starts_with('-')) {
    auto known = scope_lines_.find(absl::string_view(comment.data(), comment.size()));
    if (known == scope_lines_.end()) {
      const auto line = parseScopeLine(withoutEntities(comment));
      if (!line) return;
      const CodeScope scope{stacks_.internMethod(line->method), line->line, line->bytecode_index};
      known = scope_lines_.emplace(comment, scope).first;
    }
    return cursor.chain.push_back(known->second);
  }
  endComments(cursor);
  CodeLogEntry& entry = entries_[cursor.entry.value()];
  std::vector<CodeText>& callees = entry.code.logged.value().callees;
  if (comment.starts_with("*invoke")) {
    takeWord(comment);
    const std::string_view name = takeWord(comment);
    if (!name.starts_with('{'))
      entry.invoked.push_back({*cursor.offset, toUtf8(withoutEntities(name))});
  } else if (comment.starts_with(kRuntimeCall) && comment.ends_with('}')) {
    const auto name = comment.substr(kRuntimeCall.size(), comment.size() - kRuntimeCall.size() - 1);
    callees.push_back({*cursor.offset, toUtf8(withoutEntities(name))});
  } else if (comment == "{static_call}" || comment.ends_with("virtual_call}")) {
    callees.push_back({*cursor.offset, ""});
  }
}

void Listings::endComments(Cursor& cursor) {
  if (cursor.chain.empty()) return;
  const std::size_t entry = cursor.entry.value();
  Code& code = entries_[entry].code;
  if (std::exchange(scoped_entry_, entry) != entry) scopes_.clear();
  std::uint32_t caller = CodeScope::kNoCaller;
  for (auto scope = cursor.chain.rbegin(); scope != cursor.chain.rend(); ++scope) {
    scope->caller = caller;
    const auto [known, is_new] =
        scopes_.try_emplace({scope->method, scope->bytecode_index, caller},
                            static_cast<std::uint32_t>(code.scopes.size()));
    if (is_new) code.scopes.push_back(*scope);
    caller = known->second;
  }
  // If other output took the last line of the comment, the chain ends in the wrong method.
  const bool is_whole = stacks_[code.name].empty() || cursor.chain.back().method == code.name;
  if (is_whole && (code.records.empty() || code.records.back().offset < cursor.offset)) {
    code.records.push_back({cursor.offset.value(), caller});
  }
  cursor.chain.clear();
}

// The JVM announces code before or after it prints it. The announcement has the better time.
void Listings::mergeAnnouncements() {
  absl::flat_hash_map<std::uint64_t, std::size_t> latest;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const auto [known, is_new] = latest.try_emplace(entries_[i].code.address, i);
    const std::size_t before = std::exchange(known->second, i);
    if (is_new || entries_[i].code.kind != CodeKind::Compiled ||
        !isSameCompilation(entries_[before].code, entries_[i].code)) {
      continue;
    }
    const bool is_repeated = progress_[before].is_announcement == progress_[i].is_announcement;
    if (is_repeated && entries_[i].code.compilation.id == 0) continue;
    const auto [kept, dropped] =
        progress_[i].is_announcement ? std::pair(before, i) : std::pair(i, before);
    CodeLogEntry& entry = entries_[kept];
    const CodeLogEntry& other = entries_[dropped];
    entry.made_after = other.made_after;
    entry.is_timed_at_printing = other.is_timed_at_printing;
    Compilation& made = entry.code.compilation;
    made = {other.code.compilation.id,
            other.code.compilation.compiler,
            other.code.compilation.tier,
            other.code.compilation.is_osr,
            true,
            made.verified_entry,
            made.stubs_offset};
    entries_[dropped].code.size = 0;
    known->second = kept;
  }
}

std::vector<CodeLogEntry> Listings::finish() && {
  for (CodeLogEntry& entry : entries_) {
    Code& code = entry.code;
    if (stacks_[code.name].empty() && !code.scopes.empty()) code.name = code.scopes.front().method;
    settleEnd(code);
  }
  mergeAnnouncements();
  std::erase_if(entries_, [&](const CodeLogEntry& entry) {
    return entry.code.size == 0 || stacks_[entry.code.name].empty();
  });
  return std::move(entries_);
}

}  // namespace jloupe::tool::assembly
