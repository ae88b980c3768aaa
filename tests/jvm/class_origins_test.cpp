// The user's code is told from a library by where the JVM loaded it from.

#include <csignal>
#include <nlohmann/json.hpp>

#include "jvm/harness/jvm_test.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

class Packaging : public JvmTest {
 protected:
  // The library is in a folder that no argument of the JVM names.
  Packaging() {
    pack("unnamed-place/sums.jar", {{"net", "origins/net"}});
    writeFile(path("manifest"),
              "Main-Class: com.acme.till.Main\nClass-Path: unnamed-place/sums.jar\n");
    pack("my till.jar", {{"META-INF/MANIFEST.MF", "manifest"},
                         {"com", "origins/com"},
                         {"org/partner", "origins/org/partner"}});
  }

  using Entries = std::map<std::string, std::string>;  // With where each comes from.

  void layOut(const std::string& folder, const Entries& entries) const {
    for (const auto& [entry, source] : entries) {
      std::filesystem::create_directories((path(folder) / entry).parent_path());
      std::filesystem::copy(path(source), path(folder) / entry,
                            std::filesystem::copy_options::recursive);
    }
  }

  void pack(const std::string& jar, const Entries& entries) const {
    layOut(jar + ".files", entries);
    const Words zip{JLOUPE_CMAKE, "-E", "tar", "cf", path(jar), "--format=zip"};
    Process(zip + namesIn(path(jar + ".files")), path(jar + ".files")).wait().orThrow();
  }

  [[nodiscard]] nlohmann::json mine(const std::string& file = "profile.jfr") const {
    return nlohmann::json::parse(report("mine", file));
  }

  void expectLibraryIsChargedToItsCaller(const std::string& file = "profile.jfr") const {
    const nlohmann::json view = mine(file);
    EXPECT_THAT(view.at("your_code").get<Words>(),
                AllOf(Contains(StartsWith("com.acme.")), Contains(StartsWith("org.partner.")),
                      Each(Not(AnyOf(StartsWith("net."), StartsWith("org.apache."))))));
    const auto callsLibrary = [](const nlohmann::json& row) {
      return row.at("method") == "org.partner.tax.Tax.apply" &&
             row.at("callee") == "net.obscure.sums.Sums.add";
    };
    EXPECT_TRUE(std::ranges::any_of(view.at("rows"), callsLibrary)) << view;
  }

  // Runs the program under `jloupe start`, and ends it.
  Outcome recordOnAttach(const Launch& launch) const {
    Process jvm = start(java(launch));
    const std::string pid = idWhenReady(jvm);
    run({tool(), "start", "-i", "1ms", pid}).orThrow();
    takeStep(jvm, path(""), 1);
    run({tool(), "stop", pid}).orThrow();
    return endSurvivor(jvm);
  }

  void recordFromStart(const Words& program, const Words& flags = {}) const {
    run(javaWithAgent({.program = program, .options = "interval=1ms", .flags = flags})).orThrow();
  }
};

class PackagingOnEveryJdk : public Packaging {};
class PackagingByMaven : public Packaging {};

JLOUPE_RUN_ON(Packaging, asOrdinaryUser(onUsualJdk()), asOrdinaryUser(allJdks()));
JLOUPE_RUN_ON(PackagingOnEveryJdk, asOrdinaryUser(oldestAndNewestJdk()), asOrdinaryUser(allJdks()));
INSTANTIATE_TEST_SUITE_P(Soak, PackagingByMaven, ValuesIn(onUsualJdk()), nameOfSetting);

TEST_P(PackagingOnEveryJdk, AJarBesideALibraryFromTheStart) {
  recordFromStart({"-jar", "my till.jar"});
  expectLibraryIsChargedToItsCaller();
  EXPECT_THAT(readFile(path("profile.jfr")), Not(HasSubstr("unnamed-place")));
}

TEST_P(PackagingOnEveryJdk, AJarBesideALibraryOnAttachUnderTheJvmsChecks) {
  Words flags{"-Xcheck:jni"};
  if (jdk().version < 24) {
    // It lets the program do what it needs, and nobody ask for a ProtectionDomain.
    writeFile(path("policy"), R"(grant { permission java.io.FilePermission "*", "read"; };)");
    flags = flags + Words{"-Djava.security.manager", "-Djava.security.policy=policy"};
  }
  const Outcome jvm = recordOnAttach(
      {.program = {"-cp", "my till.jar", "com.acme.till.Main", "waits"}, .flags = flags});
  expectLibraryIsChargedToItsCaller();
  EXPECT_THAT(jvm.out, EndsWith("ready for 1\nready for 2\n"));  // JDK 8's launcher gets a warning.
}

TEST_P(Packaging, ClassesOfACdsArchive) {
  if (jdk().version < 17) GTEST_SKIP() << "this JDK has no dynamic archives";
  if (run(java({.program = {"-Xshare:on", "-version"}})).status != 0)
    GTEST_SKIP() << "this JDK has no default archive";
  // JDK 17 archives nothing of a jar with a space in its path.
  const std::string jar = jdk().version == 17 ? "till.jar" : "my till.jar";
  std::filesystem::rename(path("my till.jar"), path(jar));
  run(java({.program = {"-XX:ArchiveClassesAtExit=till.jsa", "-jar", jar}})).orThrow();
  recordFromStart({"-jar", jar},
                  {"-XX:SharedArchiveFile=till.jsa", "-Xlog:class+load:file=loaded"});
  ASSERT_THAT(readFile(path("loaded")), HasSubstr("tax.Tax source: shared objects file"));
  expectLibraryIsChargedToItsCaller();
}

TEST_P(Packaging, ASourceFileThatIsRun) {
  if (jdk().version < 11) GTEST_SKIP() << "this JDK has no source launcher";
  std::filesystem::create_directories(path("dev/quick"));
  writeFile(path("dev/quick/Quick.java"),
            "package dev.quick; class Quick { public static void main(String[] args) {"
            " net.obscure.sums.Sums.add(); } }");
  recordFromStart({"--source", std::to_string(jdk().version), "dev/quick/Quick.java"},
                  {"-cp", "unnamed-place/sums.jar", "-XX:TieredStopAtLevel=1"});
  EXPECT_THAT(mine().at("your_code").get<Words>(), ElementsAre(StartsWith("dev.quick.")));
}

TEST_P(Packaging, ALaterFileOfALoopHasThemAfterAKill) {
  run({"mkdir", "loop"}).orThrow();
  Process jvm = start(javaWithAgent({.program = {"-jar", "my till.jar", "waits"},
                                     .options = "interval=1ms,loop=1s,file=loop/%n.jfr"}));
  idWhenReady(jvm);
  const Words earlier = namesIn(path("loop"));
  const auto awaitNextFile = [&] {
    const std::size_t files = namesIn(path("loop")).size();
    awaitCondition("a new file", [&] { return namesIn(path("loop")).size() > files; });
  };
  awaitNextFile();
  takeStep(jvm, path(""), 1);
  awaitNextFile();
  jvm.signalGroup(SIGKILL);
  jvm.wait();
  for (const std::string& name : earlier) std::filesystem::remove(path("loop") / name);
  expectLibraryIsChargedToItsCaller("loop");
}

TEST_P(Packaging, AWarInTomcat) {
  pack("till.war", {{"WEB-INF/classes/com", "origins/com"},
                    {"WEB-INF/classes/org/partner", "origins/org/partner"},
                    {"WEB-INF/lib/sums.jar", "unnamed-place/sums.jar"}});
  const std::string tomcat = peerJar("tomcat-embed-core") + ":" + peerJar("tomcat-annotations-api");
  recordOnAttach({.program = {"TomcatHost", "1"},
                  .flags = {"-cp", "hosts:classes:" + tomcat, "-Dwebapp=till.war",
                            "-Dservlet=com.acme.till.Checkout", "-XX:TieredStopAtLevel=1"}});
  expectLibraryIsChargedToItsCaller();
}

TEST_P(Packaging, AJarThatIsOnlyAManifestAsSurefireMakesIt) {
  layOut("target",
         {{"classes/org/partner", "origins/org/partner"}, {"test-classes/com", "origins/com"}});
  pack("surefire-booter.jar", {{"org/apache", "origins/org/apache"}});
  writeFile(path("manifest"),
            "Main-Class: org.apache.maven.surefire.booter.ForkedBooter\nClass-Path: "
            "surefire-booter.jar target/test-classes/\n  target/classes/ unnamed-place/sums.jar\n");
  pack("surefirebooter-1.jar", {{"META-INF/MANIFEST.MF", "manifest"}});
  recordFromStart({"-jar", "surefirebooter-1.jar", "com.acme.till.TaxTest", "testApply"});
  expectLibraryIsChargedToItsCaller();
}

TEST_P(PackagingByMaven, SurefiresFork) {
  layOut("target",
         {{"classes/org/partner", "origins/org/partner"},
          {"test-classes/com/acme/till/TaxTest.class", "origins/com/acme/till/TaxTest.class"}});
  writeFile(path("pom.xml"),
            "<project><modelVersion>4.0.0</modelVersion><groupId>com.acme</groupId>"
            "<artifactId>till</artifactId><version>1</version></project>");
  run({"env", "JAVA_HOME=" + jdk().home.string(), "mvn", "--quiet", "--batch-mode",
       "org.apache.maven.plugins:maven-surefire-plugin:3.5.2:test",
       "-Dmaven.test.additionalClasspath=" + path("unnamed-place/sums.jar").string(),
       "-DargLine=-agentpath:" + agent() + "=start,interval=1ms,file=profile.jfr"})
      .orThrow();
  expectLibraryIsChargedToItsCaller();
}

// JMH also calls System.gc() between the iterations here, which is not the user's doing.
TEST_P(Packaging, AForkOfJmh) {
  const std::string jmh =
      peerJar("jmh-core") + ":" + peerJar("jopt-simple") + ":" + peerJar("commons-math3");
  run(java({.program = {"org.openjdk.jmh.Main", "Subjects.divide", "-f", "1", "-wi", "0", "-i", "2",
                        "-r", "100ms", "-gc", "true", "-jvmArgsAppend",
                        "-agentpath:" + agent() + "=start,interval=1ms,file=profile.jfr"},
            .flags = {"-Djmh.ignoreLock=true", "-Djmh.blackhole.autoDetect=false",
                      "-XX:TieredStopAtLevel=1", "-cp", "benchmarks:" + jmh}}))
      .orThrow();
  EXPECT_THAT(mine().at("your_code").get<Words>(), ElementsAre("subject.*"));
  EXPECT_THAT(samplesOf("profile.jfr", "jdk.SystemGC"), Not(IsEmpty()));
  EXPECT_THAT(report("findings", "profile.jfr"), Not(HasSubstr("explicit-gc")));
}

}  // namespace
}  // namespace jloupe
