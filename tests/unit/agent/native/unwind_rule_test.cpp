#include "agent/native/unwind_rule.h"

#include <sys/mman.h>

#include <csignal>
#include <cstring>
#include <iterator>
#include <map>
#include <random>
#include <sstream>

#include "agent/os/pages.h"
#include "support.h"

namespace jloupe::agent {

static void PrintTo(const UnwindRule& rule, std::ostream* out) {
  *out << "kind " << static_cast<int>(rule.kind) << ", r" << static_cast<int>(rule.cfa_register)
       << "+" << rule.cfa_offset << ", return " << rule.return_address << ", saved "
       << testing::PrintToString(rule.saved) << ", function 0x" << std::hex << rule.function_offset;
}

namespace {

using Kind = UnwindRule::Kind;
constexpr std::int16_t kSame = UnwindRule::kSameValue;
constexpr std::int16_t kLost = UnwindRule::kLostValue;

// One line of readelf's table, by column: "CFA" is "rsp+16", "rbx" is "c-16".
using Cells = std::map<std::string, std::string>;

struct Function {
  AddressRange range;
  bool is_signal_frame = false;
  std::map<Address, Cells> rows;
};

std::vector<std::string> wordsOf(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
  std::erase_if(words, [](const std::string& word) { return word[0] == '('; });  // "r9 (r9)"
  return words;
}

Address fromHex(const std::string& text) {
  return std::stoull(text, nullptr, 16);
}

std::vector<Function> functionsAccordingToReadelf(const Library& library) {
  std::map<Address, Function> cies;
  std::vector<Function> functions;
  Function* current = nullptr;
  std::vector<std::string> columns;
  for (const std::string& line : outputOf(
           {"readelf", "--debug-dump=frames-interp,no-follow-links", std::string(library.path)})) {
    if (line.starts_with("Contents of the .debug_frame")) break;
    const std::vector<std::string> words = wordsOf(line);
    if (words.size() > 4 && words[3] == "CIE") {
      current = &cies[fromHex(words[0])];
      current->is_signal_frame = words[4].find('S') != std::string::npos;
    } else if (words.size() > 5 && words[3] == "FDE") {
      const Function& cie = cies.at(fromHex(words[4].substr(4)));
      const AddressRange range{fromHex(words[5].substr(3)), fromHex(words[5].substr(21))};
      current = &functions.emplace_back(Function{range, cie.is_signal_frame, {}});
      if (!cie.rows.empty()) current->rows[range.begin] = cie.rows.begin()->second;
    } else if (!words.empty() && words[0] == "LOC") {
      columns = words;
    } else if (!words.empty() && words[0].size() == 16 && current != nullptr) {
      Cells& cells = current->rows[fromHex(words[0])] = {};
      for (std::size_t i = 1; i < words.size(); ++i) cells[columns.at(i)] = words[i];
    }
  }
  return functions;
}

UnwindRule ruleFrom(const Function& function, Cells cells) {
  // In the order of arch::Register.
  const std::vector<std::string> registers =
      wordsOf("rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15");
  UnwindRule rule{.function_offset = static_cast<std::uint32_t>(function.range.begin)};
  if (function.is_signal_frame) {
    rule.kind = Kind::SignalFrame;
  } else if (cells["ra"] == "u") {
    rule.kind = Kind::ThreadRoot;
  } else if (cells["ra"] == "c-8") {
    const std::string& cfa = cells["CFA"];
    const std::size_t sign = cfa.find_first_of("+-");
    rule.kind = Kind::Offset;
    rule.cfa_register =
        arch::Register(std::ranges::find(registers, cfa.substr(0, sign)) - registers.begin());
    rule.return_address = -8;
    rule.cfa_offset = std::stoi(cfa.substr(sign));
    for (std::size_t i = 0; i < rule.saved.size(); ++i) {
      const std::string& cell = cells[registers[static_cast<int>(arch::kPreservedRegisters[i])]];
      // readelf prints "u" also for a register that has not been saved yet.
      const bool same = cell.empty() || cell == "u" || cell == "s";
      rule.saved[i] = same ? kSame : cell[0] == 'c' ? std::stoi(cell.substr(1)) : kLost;
    }
  }
  return rule;
}

class UnwindRules : public NativeTest {
 protected:
  // At the first and the last byte of every row. readelf does not evaluate expressions.
  static void expectAgreementWithReadelf(const Library& library) {
    std::size_t compared = 0;
    for (const Function& function : functionsAccordingToReadelf(library)) {
      for (auto row = function.rows.begin(); row != function.rows.end(); ++row) {
        const auto next = std::next(row);
        const Address end = next == function.rows.end() ? function.range.end : next->first;
        if (!function.range.contains(row->first)) continue;
        if (row->second.at("CFA") == "exp" && !function.is_signal_frame) continue;
        const UnwindRule expected = ruleFrom(function, row->second);
        for (const Address offset : {row->first, end - 1}) {
          ASSERT_EQ(findUnwindRule(library, library.bias + offset), expected) << std::hex << offset;
        }
        ++compared;
      }
    }
    EXPECT_GT(compared, 1000);
  }

  UnwindRule ruleAt(Address pc) { return findUnwindRule(libraryAt(pc), pc); }

  Loaded frames{fixture("frames")};
};

TEST_F(UnwindRules, AgreeWithReadelfOnLibc) {
  expectAgreementWithReadelf(libc());
}

TEST_F(UnwindRules, AgreeWithReadelfOnLibstdcxx) {
  expectAgreementWithReadelf(libstdcxx());
}

TEST_F(UnwindRules, AgreeWithReadelfOnThisProgram) {
  expectAgreementWithReadelf(executable());
}

TEST_F(UnwindRules, ARealignedFrameKeepsItsSlotsByRbp) {
  const UnwindRule rule = ruleAt(frames["realigned"]);
  EXPECT_EQ(rule.kind, Kind::Realigned);
  EXPECT_EQ(rule.cfa_register, arch::kFp);
  EXPECT_EQ(rule.cfa_offset, -16);
  EXPECT_EQ(rule.saved, (std::array<std::int16_t, 6>{kSame, 0, -8, kSame, kSame, kSame}));
}

TEST_F(UnwindRules, APltEntryHasOneMoreWordAfterItsPush) {
  for (int i = 0; i < 16; ++i) {
    const UnwindRule rule = ruleAt(frames["plt_entry"] + i);
    EXPECT_EQ(rule.kind, Kind::Offset);
    EXPECT_EQ(rule.cfa_register, arch::kSp);
    EXPECT_EQ(rule.cfa_offset, i < 11 ? 8 : 16) << i;
  }
}

TEST_F(UnwindRules, ASlotThatDoesNotFitTheRuleIsLost) {
  const UnwindRule rule = ruleAt(frames["far_slots"]);
  EXPECT_EQ(rule.cfa_offset, 100000);
  EXPECT_EQ(rule.saved, (std::array{kLost, kSame, kSame, kLost, kSame, kSame}));
}

TEST_F(UnwindRules, WhatIsNotUnderstoodGivesNoRuleButStillTheFunction) {
  for (const char* name : {"strange_expression", "returns_through_register", "nested_too_deep"}) {
    const UnwindRule rule = ruleAt(frames[name] + 3);
    EXPECT_EQ(rule.kind, Kind::None) << name;
    EXPECT_EQ(rule.function_offset, frames[name] - libraryAt(frames[name]).bias) << name;
  }
}

TEST_F(UnwindRules, CodeAfterAFunctionDoesNotGetItsRule) {
  const Address pc = frames["undescribed"];
  EXPECT_EQ(ruleAt(pc - 1).kind, Kind::ThreadRoot);
  EXPECT_EQ(ruleAt(pc).kind, Kind::None);
  EXPECT_EQ(ruleAt(pc).function_offset, pc - libraryAt(pc).bias);
}

TEST_F(UnwindRules, HandlersReturnToASignalFrame) {
  struct sigaction action {};
  ASSERT_EQ(
      Loaded("libc.so.6").function<decltype(sigaction)>("sigaction")(SIGSEGV, nullptr, &action), 0);
  EXPECT_EQ(ruleAt(reinterpret_cast<Address>(action.sa_restorer) - 1).kind, Kind::SignalFrame);
}

TEST_F(UnwindRules, CorruptTablesGiveAWellFormedRuleOrNone) {
  // All references in the tables are relative, so a copy works. Unreadable memory follows it.
  Library library = libraryAt(frames["root"]);
  const Address original = library.eh_frame_hdr;
  constexpr std::size_t kBytes = 512;
  const Pages copy(8192);
  ASSERT_EQ(mprotect(copy.data() + 4096, 4096, PROT_NONE), 0);
  std::byte* tables = copy.data() + 4096 - kBytes;
  library.eh_frame_hdr = addressOf(tables);
  const Address first_pc = frames["realigned"] - original + library.eh_frame_hdr;

  std::mt19937 random(1);
  std::map<Kind, int> kinds;
  for (int round = 0; round < 20'000; ++round) {
    peekBytes(original, tables, kBytes);
    for (int i = round % 32; i > 0; --i) tables[random() % kBytes] = std::byte(random());
    const UnwindRule rule = findUnwindRule(library, first_pc + random() % 128);
    ASSERT_LT(rule.cfa_register, arch::Register::None);
    ++kinds[rule.kind];
  }
  EXPECT_GT(kinds[Kind::Offset], 0);
  EXPECT_GT(kinds[Kind::None], 0);
}

}  // namespace
}  // namespace jloupe::agent
