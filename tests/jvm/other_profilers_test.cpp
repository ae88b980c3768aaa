// Files that the JDKs and async-profiler record give the stacks that the JDK's own parser finds.

#include "jvm/harness/jvm_test.h"

namespace jloupe {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

// On a busy machine, the JDK's sampler now and then takes no sample at all. So a program runs for
// each of these in turn, until it has been sampled.
const Words kEverMoreMilliseconds = {"400", "1000", "3000", "9000"};

TEST_P(Once, OtherProfilersFilesGiveTheStacksOfTheJdksParser) {
  if (jdk().version < 17) GTEST_SKIP() << "the comparison needs JDK 17";
  fs::create_directory(path("files"));
  Words files;
  const auto recordWith = [&](const Jdk& recorder, const std::string& name,
                              const std::string& flag) {
    files.push_back("files/" + name);
    for (const std::string& milliseconds : kEverMoreMilliseconds) {
      // Without full debug info, JDK 8's recorder drops nearly every sample of this loop.
      run(Words{recorder.tool("java"), "-cp", "classes", "-XX:TieredStopAtLevel=1",
                "-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints", flag + files.back(),
                "Spin", milliseconds})
          .orThrow();
      if (!samplesOf(files.back()).in("Spin.spin").empty()) break;
    }
  };

  const std::string start = "-XX:StartFlightRecording=settings=profile,";
  for (const Jdk& recorder : installedJdks()) {
    recordWith(recorder, "jdk" + std::to_string(recorder.version) + ".jfr", start + "filename=");
    EXPECT_THAT(qualityOf(files.back()).warnings, Contains("java-threads-only"));
  }
  if (jdk().version >= 25) {
    recordWith(
        jdk(), "cpu-time.jfr",
        start + "jdk.CPUTimeSample#enabled=true,jdk.ExecutionSample#enabled=false,filename=");
    EXPECT_EQ(qualityOf(files.back()).clock, "jfr-cpu-time");
  }
  recordWith(jdk(), "peer.jfr", asyncProfiler("start,event=ctimer,wall=20ms,file="));

  // Two recordings end to end are one of several chunks.
  recordWith(installedJdks().front(), "again.jfr", start + "filename=");
  run({"sh", "-c", "cat \"$@\" | gzip > files/chunks.jfr.gz", "sh", files.front(), files.back()})
      .orThrow();
  const std::size_t in_chunks = samplesOf("files/chunks.jfr.gz").size();
  EXPECT_EQ(in_chunks, samplesOf(files.front()).size() + samplesOf(files.back()).size());

  // The folder holds those samples twice, and they count once.
  std::size_t total = 0;
  for (const std::string& file : files) {
    const Samples samples = samplesOf(file);
    EXPECT_THAT(samples.in("Spin.spin"), Not(IsEmpty())) << file;
    total += samples.size();
  }
  EXPECT_EQ(samplesOf("files").size(), total);

  // The JDK's parser would give the second JVM's samples to the threads of the first.
  std::filesystem::remove(path("files/chunks.jfr.gz"));
  const Outcome compared =
      run({"env", "JAVA_HOME=" + jdk().home.string(),
           std::string(JLOUPE_SOURCE) + "/tests/corpus/check-jfr", "files", tool()});
  EXPECT_THAT(compared.out, HasSubstr(std::to_string(files.size()) + " files, 0 failed"))
      << compared.err;
  EXPECT_THAT(compared.out, Not(HasSubstr("refuse")));
}

TEST_P(OnOneJdk, TheQualityViewSaysWhatTheJdksRecorderCannotShow) {
  for (const std::string& milliseconds : kEverMoreMilliseconds) {
    // The JDK's recorder keeps fewer than 100 frames.
    run(java({.program = {"Recursion", "100", milliseconds},
              .flags = {"-XX:StartFlightRecording=settings=profile,filename=jdk.jfr",
                        "-XX:TieredStopAtLevel=1"}}))
        .orThrow();
    // The warning is about the share of such stacks, so they must outnumber those of the start.
    const Samples samples = samplesOf("jdk.jfr");
    if (2 * samples.in("Recursion.descend").size() > samples.size()) break;
  }
  const ReportedQuality quality = qualityOf("jdk.jfr");
  EXPECT_GT(quality.truncated, 0);
  EXPECT_THAT(quality.warnings, IsSupersetOf({"truncated-stacks", "java-threads-only"}));
}

}  // namespace
}  // namespace jloupe
