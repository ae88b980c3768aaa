#include <absl/strings/escaping.h>

#include "tool/code/disassembler.h"
#include "unit/tool/other_tools.h"

namespace jloupe::tool {
namespace {

class AssemblyLog : public OtherTools {
 protected:
  nlohmann::json regionsOf(const std::string& log, const std::string& options = "") {
    write("log", log);
    return ask("annotate --code log " + options)["regions"];
  }
};

const std::string kArmText =
    "[Entry Point]\n"
    "  # {method} {0x0000ffff50967208} 'work' '()Z' in 'a/App'\n"
    "[Verified Entry Point]\n"
    "  0x0000ffff6d68c400:   stp\tx29, x30, [sp, #-16]!\n"
    "  0x0000ffff6d68c404:   b.eq\t0x0000ffff6d68c400  // b.none;*goto {reexecute=0}\n"
    "                                ; - a.App::work@3 (line 40)\n"
    "  0x0000ffff6d68c408:   bl\t0x0000ffff74acaf00 ; ImmutableOopMap {}\n"
    "                                ;*invokevirtual next {reexecute=0}\n"
    "                                ; - a.App::work@5 (line 41)\n"
    "                                ;   {optimized virtual_call}\n"
    "  0x0000ffff6d68c40c:   b\t0x0000ffff74acac00 ;   {runtime_call ic_miss_stub}\n";
const std::string kDashes = std::string(70, '-') + "\n";
const std::string kArmHeading =
    "Compiled method (c2)    8101   98 %     4       a.App::work @ 2 (31 bytes)\n"
    " total in heap  [0x0000ffff6d68c300,0x0000ffff6d68c500] = 512\n"
    " main code      [0x0000ffff6d68c400,0x0000ffff6d68c410] = 16\n";

TEST_F(AssemblyLog, EachJdksLayoutGivesTheSameMethodAndADashedLineStartsNoStub) {
  const std::string stub =
      "StubRoutines::call_stub [0x0000ffff6d000000, 0x0000ffff6d000008] (8 bytes)\n" + kDashes +
      "  0x0000ffff6d000000:   stp\tx29, x30, [sp, #-16]!\n  0x0000ffff6d000004:   ret\n" + kDashes;
  const auto headings = {
      std::string(), std::string("Decoding compiled method 0x0000ffff6d68c300:\nCode:\n"),
      "ImmutableOopMap{}pc offsets: 80 " + kArmHeading + kDashes +
          "a/App.work()Z  [0x0000ffff6d68c400, 0x0000ffff6d68c410]  16 bytes\n",
      "===== C2-compiled nmethod =====\n" + kDashes + kArmHeading + "[Disassembly]\n" + kDashes +
          "[Constant Pool]\n  0x0000ffff6d68c3f0:   0x00000000      0x3ff0000000000000\n" +
          kDashes};
  for (const std::string& before : headings) {
    const auto regions = regionsOf(absl::StrCat(stub, before, kArmText), "--method '*'");
    ASSERT_THAT(column(regions, "method"), ElementsAre("call_stub", "a.App.work")) << before;
    EXPECT_THAT(column(regions[0]["instructions"], "text"),
                ElementsAre("stp x29, x30, [sp, #-16]!", "ret"));
    const auto& instructions = regions[1]["instructions"];
    EXPECT_THAT(column(instructions, "text"),
                ElementsAre("stp x29, x30, [sp, #-16]!", "b.eq 0xffff6d68c400", "bl next",
                            "b ic_miss_stub"));
    EXPECT_EQ(instructions[1]["frames"],
              R"([{"method": "a.App.work", "line": 40, "bci": 3}])"_json);
    EXPECT_EQ(regions[1]["osr"], before.find('%') != std::string::npos);
    EXPECT_THAT(column(ask("annotate --code log")["regions"], "method"), ElementsAre("a.App.work"));
  }
}

TEST(PrintedInstruction, TargetsResolveInEachPluginsSpelling) {
  for (const char* text :
       {"jne     0x3525f60", "jne 3525f60h", "jmpq   0x0000000003525f60", "callq 0x3525f60 <f+4>",
        "call 03525f60h", "tbz\tw0, #1, 0x3525f60", "bl #0x3525f60", "b.lt #-16"}) {
    const auto [instruction, spelling] = readPrinted(text, 0x3525f70);
    EXPECT_EQ(instruction.target, 0x3525f60) << text;
    EXPECT_THAT(spelling.text, EndsWith(" 0x3525f60"));
  }
  for (const char* text :
       {"jmpq *0x3525f60(%rip)", "call qword ptr [3525f60h]", "mov eax,3525f60h", "blr x8"}) {
    EXPECT_FALSE(readPrinted(text, 0).first.target) << text;
  }
}

TEST(ArmDisassembler, FindsEachKindOfTargetAndTheDataAfterATrampoline) {
  const std::string bytes = absl::HexStringToBytes(
      "ffffff17"
      "02000094"
      "c1ffff54"
      "400000b4"
      "e0ff0f36"
      "5f0140b9"
      "48000058"
      "00011fd6"
      "1122334455660000"
      "ffffffff");
  std::vector<std::string> texts;
  for (const auto& one : splitIntoInstructions(bytes, 0x1000, {}, Architecture::AArch64)) {
    texts.push_back(spell(bytes.substr(one.offset, one.size), 0x1000 + one.offset, Syntax::Intel,
                          Architecture::AArch64)
                        .text);
    if (one.target) {
      EXPECT_THAT(texts.back(), EndsWith(fmt::format(" {:#x}", *one.target)));
    }
    EXPECT_EQ(one.target.has_value(), one.offset < 20);
  }
  EXPECT_THAT(texts, ElementsAre("b 0xffc", "bl 0x100c", "b.ne 0x1000", "cbz x0, 0x1014",
                                 "tbz w0, #1, 0x100c", "ldr wzr, [x10]", "ldr x8, 0x1020", "br x8",
                                 ".quad 0x665544332211", ".inst 0xffffffff"));
}

const std::string kX86Hex =
    "Compiled method (c1) 5 2 3 App::work (9 bytes)\n"
    " main code      [0x00007f0000000000,0x00007f000000000e] = 14\n"
    "[MachCode]\n"
    "  0x00007f0000000000: 9090 4899 \n\n"
    "  0x00007f0000000004: ;*ldiv {reexecute=0}\n"
    "                      ; - App::divide@2 (line 22)\n"
    "                      ; - App::work@9 (line 16)\n"
    "  0x00007f0000000004: 49f7 fd90 \n"
    "  0x00007f0000000008: ;   {runtime_call UncommonTrapBlob}\n"
    "  0x00007f0000000008: e800 1000 | 00c3 \n"
    "[/MachCode]\n";

TEST_F(AssemblyLog, HexIsDisassembledAndItsCommentsFindTheirInstructions) {
  const auto instructions = regionsOf(kX86Hex)[0]["instructions"];
  EXPECT_THAT(column(instructions, "text"),
              ElementsAre("nop", "nop", "cqo", "idiv r13", "nop", "call UncommonTrapBlob", "ret"));
  EXPECT_THAT(column(instructions[3]["frames"], "line"), ElementsAre("22", "16"));
  EXPECT_THAT(instructions[4]["frames"], IsEmpty());
  EXPECT_EQ(regionsOf(armMethod("work", 1, 0))[0]["instructions"][0]["text"], "sdiv x0, x0, x1");
}

TEST_F(AssemblyLog, AnotherThreadMayWriteAtAnyPoint) {
  const std::string other =
      "<writer thread='2'/>\n<nmethod compile_id='9' comment='' stamp='1.0'/>\n" + kArmHeading;
  const auto clean = regionsOf(hotspotLog("<writer thread='1'/>\n" + kX86Hex));
  for (const std::string_view place : {"  0x00007f0000000004: 49", "f7 fd", "; - App::work",
                                       "@2 (line", " | 00c3", "App::work (9"}) {
    const std::size_t at = kX86Hex.find(place);
    const auto regions =
        regionsOf(hotspotLog(absl::StrCat("<writer thread='1'/>\n", kX86Hex.substr(0, at), "\n",
                                          other, "<writer thread='1'/>\n", kX86Hex.substr(at),
                                          "<writer thread='2'/>\n", kArmText)),
                  "--method App.work*");
    EXPECT_EQ(regions, clean) << place;
    EXPECT_EQ(ask("annotate --code log --method a.App.work")["regions"][0]["instructions"].size(),
              4);
  }
}

TEST_F(AssemblyLog, TheProgramsOutputLosesOnlyWhatItOverwrites) {
  const auto clean = regionsOf(kX86Hex);
  EXPECT_EQ(regionsOf(std::string(100'000, 'x') + "\n" +
                      absl::StrReplaceAll(
                          kX86Hex, {{"[MachCode]\n", "[MachCode]\n0x12: done\n"},
                                    {"  0x00007f0000000004: 49", "tick  0x00007f0000000004: 49"}})),
            clean);
  const auto damaged = regionsOf(absl::StrReplaceAll(kX86Hex, {{"49f7 fd90", "49ftick\n7 fd90"}}));
  EXPECT_THAT(column(damaged[0]["instructions"], "text"),
              ElementsAre("nop", "nop", "cqo", "(not-in-the-log)", "call UncommonTrapBlob", "ret"));
}

TEST_F(AssemblyLog, ALogCutAnywhereShowsNoInstructionThatWasNotThere) {
  const std::string log = hotspotLog(kArmHeading + kArmText);
  const auto whole = column(regionsOf(log)[0]["instructions"], "address");
  for (std::size_t size = log.find("  0x0000ffff6d68c404"); size < log.find("</tty>"); size += 37) {
    const auto regions = regionsOf(log.substr(0, size));
    for (const std::string& text : column(regions[0]["instructions"], "text")) {
      EXPECT_THAT(text, AnyOf("stp x29, x30, [sp, #-16]!", "b.eq 0xffff6d68c400", "bl next",
                              "bl 0xffff74acaf00", "(not-in-the-log)"));
    }
    EXPECT_THAT(column(ask("annotate --code log")["warnings"], "code"), ElementsAre("torn-file"));
  }
}

TEST_F(AssemblyLog, ALogWithoutAssemblyGetsAdviceOnPrintingIt) {
  write("log",
        "<hotspot_log version='160 1' process='7'>\n"
        "<nmethod compile_id='1' compiler='c2' level='4' entry='0x00007f0000001080' size='512' "
        "address='0x00007f0000001000' insts_offset='128' stub_offset='256' "
        "method='a.App work ()V' stamp='0.1'/>\n"
        "</hotspot_log>\n");
  for (const std::string options : {"", " --method '*work'"}) {
    EXPECT_THAT(
        refusalOf("annotate --code log" + options),
        AllOf(HasSubstr("has no assembly"), HasSubstr("PrintAssembly"), HasSubstr("hsdis")));
  }
}

TEST_F(AssemblyLog, HowTheFileWasSavedChangesNothing) {
  for (const std::string& log : {kX86Hex, kArmText, hotspotLog(kArmHeading + kArmText)}) {
    expectSameInEveryForm("jloupe annotate --json --code", log);
  }
  write("x", "hello\n");
  EXPECT_THAT(refusalOf("annotate --code x"), HasSubstr("-XX:+PrintAssembly"));
  write("x", kX86Hex);
  EXPECT_THAT(refusalOf("report x"), HasSubstr("holds code, and no samples"));
}

// tests/corpus/record-aarch64 made it, of the program Division.
TEST_F(AssemblyLog, AllMethodsOfARealAArch64JvmDecode) {
  const auto regions = ask("annotate --code '" JLOUPE_FIXTURES "/aarch64-jdk17.log.gz'")["regions"];
  EXPECT_GT(regions.size(), 100);
  std::size_t divisions = 0;
  for (const auto& region : regions) {
    for (const auto& instruction : region["instructions"]) {
      const std::string text = instruction["text"];
      ASSERT_THAT(text, Not(AnyOf(StartsWith(".inst"), StartsWith(".byte"), StartsWith("("))))
          << region["method"] << instruction;
      if (text.starts_with("sdiv x") && region["method"] == "Division.sumOfQuotients") {
        divisions += instruction["frames"][0]["method"] == "Division.divide" ? 1 : 0;
      }
    }
  }
  EXPECT_GT(divisions, 0);
}

}  // namespace
}  // namespace jloupe::tool
