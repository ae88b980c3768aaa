#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "jvm/harness/calls.h"
#include "jvm/harness/chance.h"
#include "jvm/harness/jdk.h"
#include "jvm/harness/process.h"
#include "jvm/harness/profile.h"

namespace jloupe {

constexpr double kMillisecond = 1e6;

// Whether this kernel and its sandbox let the test's user have that clock of the agent.
bool clockIsAvailable(const std::string& clock, bool as_nobody = false);

struct Launch {
  Words program{};        // A class of programs/, and its arguments.
  std::string options{};  // For the agent, after `start,file=profile.jfr`.
  Words flags{};          // For the JVM.
  Words through{};        // What starts the JVM, such as {"prlimit", "--nofile=256"}.
  std::string agent{};    // Another build of the agent.
};

struct Recorded {
  Outcome jvm;
  Samples samples;
  ReportedQuality quality;
};

struct Setting {
  Jdk jdk;
  bool as_nobody = false;
  std::string variant{};  // For a fixture that has such.
};

inline std::ostream& operator<<(std::ostream& out, const Setting& setting) {
  return out << setting.jdk.home.string();
}

// A jar of tests/peers/pom.xml.
inline std::string peerJar(const std::string& name) {
  return JLOUPE_PEERS "/" + name + ".jar";
}

// For `Launch::through`: runs the command with other ids, which only root may do.
Words asUser(const std::string& user = "65534", const std::string& group = "65534");

// On a newer JDK the agent starts later, and has the limits that the manual lists.
constexpr int kNewestKnownJdk = 27;

std::vector<Setting> allJdks();
std::vector<Setting> jdksFrom(int version);
std::vector<Setting> knownJdks(int from = 0);
std::vector<Setting> oldestJdk();
std::vector<Setting> onUsualJdk();
// These two leave out the JDKs that only `make soak` installs.
std::vector<Setting> mainJdks(int from = 0);
std::vector<Setting> oldestAndNewestJdk(int from = 0);
// As `nobody`, if root runs the tests.
std::vector<Setting> asOrdinaryUser(std::vector<Setting> settings);
std::vector<Setting> withVariants(std::vector<Setting> jdks, const Words& variants);
std::vector<Setting> without(std::vector<Setting> settings, const std::vector<Setting>& left_out);
std::string nameOfSetting(const testing::TestParamInfo<Setting>& info);

// `make test` runs the fixture's tests with the settings `some`, and `make soak` with `all`.
#define JLOUPE_RUN_ON(Fixture, some, all)                                                        \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(some), nameOfSetting);                   \
  INSTANTIATE_TEST_SUITE_P(Soak, Fixture, testing::ValuesIn(without(all, some)), nameOfSetting); \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Fixture)

// Each test has a folder in which its commands run, with a copy of the product and the programs
// that any user can read. A failed test keeps the folder.
class JvmTest : public testing::TestWithParam<Setting> {
 protected:
  JvmTest();
  ~JvmTest() override;

  [[nodiscard]] static const Jdk& jdk() { return GetParam().jdk; }
  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] std::string agent() const { return path("lib/libjloupe.so"); }
  [[nodiscard]] std::string tool() const { return path("bin/jloupe"); }
  [[nodiscard]] std::string nativeLibrary(const std::string& name) const;
  // For `Launch::through`: preloads a library of native/.
  [[nodiscard]] Words preloading(const std::string& name, const Words& variables = {}) const;
  // Unpacks async-profiler, and returns the flag that loads it with those options.
  [[nodiscard]] std::string asyncProfiler(const std::string& options) const;
  // Returns the flag that makes a class of programs/ a Java agent, which may redefine classes.
  [[nodiscard]] std::string javaAgent(const std::string& name) const;

  // Command lines, without and with -agentpath.
  [[nodiscard]] Words java(const Launch& launch) const;
  [[nodiscard]] Words javaWithAgent(Launch launch) const;

  [[nodiscard]] Process start(const Words& command) const;
  [[nodiscard]] Outcome run(const Words& command) const { return start(command).wait(); }

  // Under -Xcheck:jni, JDK 8's launcher gets a line of warning for each argument of the program.
  [[nodiscard]] static std::string afterLauncher(std::string output, int arguments = 1);

  // Runs a program under the agent and reads profile.jfr. Throws unless both succeed.
  [[nodiscard]] Recorded record(const Launch& launch) const;

  [[nodiscard]] std::string report(const std::string& view, const std::string& file) const;
  [[nodiscard]] Samples samplesOf(const std::string& file, const std::string& event = "") const;
  [[nodiscard]] ReportedQuality qualityOf(const std::string& file) const;
  [[nodiscard]] ReportedCalls callsOf(const std::string& file = "profile.jfr") const {
    return parseCalls(report("calls", file));
  }
  // How many CPU samples that JDK's `jfr print` shows. Throws if it rejects the file.
  [[nodiscard]] std::size_t countWithJfr(const std::string& file, const Jdk& reader = jdk()) const;

 private:
  std::filesystem::path folder_;
};

// `make soak` runs each of these but Once on all the JDKs that it can run on.

// For the core of the walk, of each event and of attaching.
class OnEveryJdk : public JvmTest {};

// For the rest of what depends on the JDK.
class OnOldestAndNewestJdk : public JvmTest {};

// The oldest of those, and the newest.
class OnJdk11AndLater : public JvmTest {};
class OnJdk21AndLater : public JvmTest {};

// On the oldest and the newest JDK, as an ordinary user. If root runs the tests, also as root on
// the usual JDK.
class AsEveryUser : public JvmTest {};

// The same users, who get different clocks, on the usual JDK.
class AsEveryUserOnOneJdk : public JvmTest {};

// On the usual JDK.
class OnOneJdk : public JvmTest {};

// On the usual JDK, and never as root.
class AsOrdinaryUser : public JvmTest {};

// For what does not depend on the JDK.
class Once : public JvmTest {};

}  // namespace jloupe
