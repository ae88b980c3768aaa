#include "agent/classfile/code_outline.h"

#include <gtest/gtest.h>

#include <map>

#include "agent/classfile/class_rewriter.h"

namespace jloupe::agent {

extern const std::string_view kProbeClassFile;

namespace {

using classfile::Bytecode;
using classfile::ClassFile;

// The probe's class under another name, or its own calls would count as probes.
std::string sampleClassWith(std::string_view old_text = "none", std::string_view new_text = "") {
  ClassFile file(kProbeClassFile);
  file.pool.replaceText(classfile::kProbeClass, "Sample");
  file.pool.replaceText(old_text, new_text);
  return file.encode();
}

std::map<std::string, std::string> outlinesOf(std::string_view bytes) {
  const ClassFile file(bytes);
  std::map<std::string, std::string> outlines;
  for (const classfile::Method& method : file.methods) {
    const std::string_view code = file.attribute(method, "Code");
    if (!code.empty())
      outlines[std::string(method.name)] = outlineOf(Bytecode(code), file.pool, {});
  }
  return outlines;
}

std::uint32_t endOfLoopsIn(const std::vector<std::uint8_t>& instructions) {
  classfile::ByteWriter attribute;
  attribute.u2(0).u2(0).u4(instructions.size());
  for (const std::uint8_t byte : instructions) attribute.u1(byte);
  return Bytecode(attribute.u2(0).u2(0).bytes()).endOfLoops();
}

TEST(CodeOutline, IsTheSameWithProbes) {
  const std::string plain = sampleClassWith();
  for (const int site : {7, 70'000}) {
    ClassFile file(plain);
    const std::string probed =
        withProbes(file, [](std::string_view) { return true; },
                   {[&](const classfile::Site&) { return classfile::SiteId{site}; }, true})
            .bytes;
    EXPECT_EQ(outlinesOf(probed), outlinesOf(plain));
  }
}

TEST(CodeOutline, ChangesWithAConstantOrTheClassThatIsCaught) {
  const auto plain = outlinesOf(sampleClassWith());
  for (const char* text : {"tid", "java/lang/NoSuchFieldException"}) {
    const auto changed = outlinesOf(sampleClassWith(text, "Other"));
    for (const auto& [name, outline] : plain) {
      EXPECT_EQ(changed.at(name) != outline, name == "offsetOfThreadId") << text << " in " << name;
    }
  }
}

TEST(Bytecode, LoopsEndAfterTheLastJumpBackwards) {
  using namespace classfile;
  EXPECT_EQ(endOfLoopsIn({kGoto, 0, 3, kReturn}), 0);
  EXPECT_EQ(endOfLoopsIn({kGoto, 0, 0}), 1);
  EXPECT_EQ(endOfLoopsIn({kDup, kIfeq, 0xff, 0xff, kGoto, 0, 3, kReturn}), 2);
}

TEST(EmptyProbes, OnlyReturn) {
  const std::string bytes = classfile::withEmptyProbes(kProbeClassFile);
  const ClassFile file(bytes);
  int probes = 0;
  for (const classfile::Method& method : file.methods) {
    if (!method.is(classfile::Method::kPublic)) continue;
    ++probes;
    const Bytecode code(file.attribute(method, "Code"));
    EXPECT_TRUE(code.instructions.back().isReturn() && code.size <= 2) << method.name;
  }
  EXPECT_GT(probes, 0);
}

}  // namespace
}  // namespace jloupe::agent
