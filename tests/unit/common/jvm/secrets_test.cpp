#include "common/jvm/secrets.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "unit/common/jvm/perf_fixture.h"

namespace jloupe {
namespace {

using testing::HasSubstr;
using testing::Not;
using GivenAndShared = std::vector<std::pair<std::string, std::string>>;

TEST(Secrets, WhatExplainsPerformanceIsKept) {
  for (const char* argument : {"-Xmx4g",
                               "-Xss512k",
                               "-Xint",
                               "-ea",
                               "-XX:+UseG1GC",
                               "-XX:-UsePerfData",
                               "-XX:MaxGCPauseMillis=200",
                               "-XX:MaxRAMPercentage=75.0",
                               "-XX:AllocatePrefetchDistance=-1",
                               "-XX:HeapBaseMinAddress=0x8f0000000",
                               "-XX:ShenandoahGCMode=generational",
                               "-XX:CompileCommand=dontinline,App::*",
                               "-XX:StartFlightRecording",
                               "-Xlog:gc*=debug",
                               "-Xshare:off",
                               "--add-opens=java.base/java.lang=ALL-UNNAMED",
                               "-Dfile.encoding=UTF-8",
                               "-Dverbose",
                               "-Dempty=",
                               "-javaagent:/opt/agent.jar"}) {
    EXPECT_EQ(shareableArgument(argument), argument);
  }
}

TEST(Secrets, AnyOtherTextIsHiddenWhateverItsName) {
  for (const auto& [given, shared] : GivenAndShared{
           {"-Ddbpwd=x", "-Ddbpwd=***"},
           {"-Dpin=1234", "-Dpin=***"},
           {"-Ddsn=user:x@tcp(h)/db?a=b", "-Ddsn=***"},
           {"-Djava.vm.name.of.mine=x", "-Djava.vm.name.of.mine=***"},
           {"-Dpassword:x", "-D***"},
           {"-javaagent:/My Apps/a.jar=x=y", "-javaagent:/My Apps/a.jar=***"},
           {"-agentlib:jdwp=address=x", "-agentlib:jdwp=***"},
           {"-agentpath:/a.so=x", "-agentpath:/a.so=***"},
           {"-Xrunjdwp:address=x", "-Xrunjdwp:***"},
           {"-XX:OnError=curl -u x", "-XX:OnError=***"},
           {"-XX:OnError=1 x", "-XX:OnError=***"},
           {"-XX:StartFlightRecording:name=x", "-XX:StartFlightRecording:***"},
           {"-XX:VMOptionsFile=x", "-XX:VMOptionsFile=***"},
           {"-XX:=x", "-XX:***"},
           {"-Xlog:gc:file=x:time", "-Xlog:gc:***"},
           {"-Xmxx", "-Xmx***"},
           {"-XPOST", "***"},
           {"-eat", "***"},
       }) {
    EXPECT_EQ(shareableArgument(given), shared);
    EXPECT_EQ(shareableArgument(shared), shared);
  }
}

TEST(Secrets, TheWordsOfAJoinedValueAreHiddenWithIt) {
  EXPECT_EQ(shareableArguments("-Xmx1g -Drun=mysql  -px --user x -XPOST -XX:+UseG1GC"),
            "-Xmx1g -Drun=*** -XX:+UseG1GC");
  EXPECT_EQ(shareableArguments("-javaagent:/My Apps/a.jar=x y -Xint"), "-javaagent:/My *** -Xint");
  EXPECT_EQ(shareableFileFlags("+UseG1GC NewRatio=3 OnError=mysql -Px Pin=1"),
            "+UseG1GC NewRatio=3 OnError=***");
  EXPECT_EQ(shareableFileFlags("OnError=*** +UseG1GC"), "OnError=*** +UseG1GC");
}

TEST(Secrets, ACommandKeepsItsMainClassOrJarAndTheCountOfItsArguments) {
  EXPECT_EQ(shareableCommand("", ""), "");
  EXPECT_EQ(shareableCommand("Main", "classes"), "Main");
  EXPECT_EQ(shareableCommand("Main -p x.jar", "Main -p x"), "Main *** ***");
  EXPECT_EQ(shareableCommand("My Apps/shop.war -p x", "My Apps/shop.war"),
            "My Apps/shop.war *** ***");
  EXPECT_EQ(shareableCommand("My App.jar x", "My App.jar:agent.jar"), "My App.jar ***");
  EXPECT_EQ(shareableCommand("My Apps/shop.jar x", ""), "My *** ***");

  const std::vector<std::string> command_line = {"java", "Main", "a b", "", "c"};
  EXPECT_EQ(shareableCommand("Main a b  c", "", command_line), "Main *** *** ***");
  EXPECT_EQ(shareableCommand("Main from file a b  c", "", command_line),
            "Main *** *** *** *** ***");
}

TEST(Secrets, OnlyTheCountersThatHotSpotWordsItselfKeepTheirText) {
  const std::string bytes = PerfFile()
                                .text("java.property.java.class.path", "My App.jar")
                                .text("java.property.mine", "x")
                                .text("java.rt.vmArgs", "-Xmx1g -Da=x")
                                .text("java.rt.vmFlags", "OnError=x")
                                .text("sun.gc.cause", "No GC")
                                .text("sun.management.JMXConnectorServer.address", "x")
                                .text("sun.rt.javaCommand", "My App.jar x")
                                .bytes();
  const PerfData data(bytes);
  std::vector<std::string> texts;
  for (const PerfCounter& counter : data.counters()) texts.push_back(shareableText(counter, data));
  EXPECT_THAT(texts, testing::ElementsAre("My App.jar", "***", "-Xmx1g -Da=***", "OnError=***",
                                          "No GC", "***", "My App.jar ***"));
}

TEST(Secrets, NoPunctuationBeforeASecretUncoversIt) {
  constexpr std::string_view kCharacters = " =:,-+@\"'\\\n*/.aX1";
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string value = "a";
    for (auto left = random() % 12; left > 0; --left)
      value += kCharacters[random() % kCharacters.size()];
    value += "hunter";
    for (const std::string start : {"-Da=", "-XX:OnError=", "-javaagent:a.jar=", "-Xlog:gc:"}) {
      const std::string given = start + value;
      const std::string shared = shareableArguments(given);
      ASSERT_THAT(shared + shareableArgument(given), Not(HasSubstr("hunter"))) << value;
      ASSERT_EQ(shareableArguments(shared), shared) << value;
    }
    ASSERT_THAT(shareableFileFlags("OnError=" + value), Not(HasSubstr("hunter"))) << value;
    ASSERT_THAT(shareableCommand("Main " + value, "lib"), Not(HasSubstr("hunter"))) << value;
  }
}

}  // namespace
}  // namespace jloupe
