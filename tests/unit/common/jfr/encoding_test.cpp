#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <sstream>

#include "common/events/schema/schema.h"
#include "common/jfr/encoder.h"
#include "common/jfr/utf8.h"

namespace jloupe::jfr {
namespace {

using namespace std::string_literals;

template <typename Value>
std::string encoded(Value value) {
  return std::string(Encoder().put(value).bytes());
}

TEST(Encoder, NumbersTakeSevenBitsAByteAndEightInTheNinth) {
  EXPECT_EQ(encoded(0), "\0"s);
  EXPECT_EQ(encoded(127), "\x7f");
  EXPECT_EQ(encoded(300), "\xac\x02");
  EXPECT_EQ(encoded(-1), "\xff\xff\xff\xff\x0f");
  EXPECT_EQ(encoded((1L << 56) - 1), "\xff\xff\xff\xff\xff\xff\xff\x7f");
  EXPECT_EQ(encoded(1L << 56), "\x80\x80\x80\x80\x80\x80\x80\x80\x01");
  EXPECT_EQ(encoded(-1L), std::string(9, '\xff'));
}

TEST(Encoder, StringsAreUtf8OrNull) {
  EXPECT_EQ(encoded("hi"), "\3\2hi");
  EXPECT_EQ(encoded(""), "\3\0"s);
  EXPECT_EQ(encoded(std::nullopt), "\0"s);
}

TEST(Encoder, AnEventsSizeCountsItself) {
  for (const std::size_t around : {4, 128, 16'384, 2'097'152}) {
    for (std::size_t payload = around - 4; payload <= around; ++payload) {
      Encoder event;
      const std::size_t begin = event.beginEvent(TypeId::Warning);
      event.put(Ticks(1), Encoded{std::string(payload, 'x')}).endEvent(begin);
      EXPECT_EQ(event.bytes(), encoded(event.size()) + encoded(TypeId::Warning) + "\1" +
                                   std::string(payload, 'x'));
    }
  }
}

TEST(Utf8, ProperTextIsUnchanged) {
  const std::string text = "a\0\x7f\u0080\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff"s;
  EXPECT_EQ(toUtf8(text), text);
}

TEST(Utf8, TheJvmsSpellingsBecomeProper) {
  EXPECT_EQ(toUtf8("x\xc0\x80y"), "x\0y"s);
  EXPECT_EQ(toUtf8("\xed\xa0\x80\xed\xb0\x80"), "\U00010000");
  EXPECT_EQ(toUtf8("\xed\xaf\xbf\xed\xbf\xbf"), "\U0010ffff");
}

TEST(Utf8, WhatIsNoCharacterIsReplacedAndItsNeighboursStay) {
  for (const std::string bad : {"\x80", "\xff", "\xe2\x82", "\xc1\x81", "\xe0\x80\x80",
                                "\xed\xa0\x80", "\xed\xb0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_EQ(toUtf8("x" + bad + "y"), "x\ufffdy");
    EXPECT_EQ(toUtf8(bad), "\ufffd");
  }
}

TEST(Utf8, AnyBytesBecomeTextThatNeedsNoFurtherChange) {
  std::mt19937 random(1);
  for (int round = 0; round < 10'000; ++round) {
    std::string bytes(random() % 8, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() | 0x80);
    const std::string text = toUtf8(bytes);
    ASSERT_EQ(toUtf8(text), text);
  }
}

TEST(FormatPage, HasEveryEventAndTheFieldsOfOurOwn) {
  const std::ifstream file(DOCS "/recording-format.md");
  const std::string page = (std::ostringstream() << file.rdbuf()).str();
  for (const TypeDeclaration& type : schema::declarations()) {
    if (type.kind != TypeDeclaration::Kind::Event) continue;
    // An event is described where a row or a paragraph starts with its name.
    const std::string name = "`" + std::string(type.name) + "`";
    std::size_t start = page.find("\n| " + name + " |");
    const bool has_row = start != std::string::npos;
    if (!has_row) start = page.find("\n\n" + name);
    ASSERT_NE(start, std::string::npos) << type.name;
    if (!type.name.starts_with("jloupe.")) continue;
    const std::size_t end = page.find(has_row ? "\n" : "\n\n`jloupe.", start + 1);
    const std::string row = page.substr(start, end - start);
    for (const FieldDeclaration& field : type.fields.subspan(1)) {
      EXPECT_NE(row.find("`" + std::string(field.name) + "`"), std::string::npos) << field.name;
    }
  }
}

}  // namespace
}  // namespace jloupe::jfr
