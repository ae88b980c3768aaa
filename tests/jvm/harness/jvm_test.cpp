#include "jvm/harness/jvm_test.h"

#include <linux/perf_event.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <span>

namespace jloupe {
namespace {

namespace fs = std::filesystem;

fs::path makeFolder() {
  std::string name = fs::temp_directory_path() / "jloupe-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  return name;
}

bool isRoot() {
  return geteuid() == 0;
}

std::vector<Setting> settings(std::span<const Jdk> jdks) {
  std::vector<Setting> list;
  for (const Jdk& jdk : jdks) list.push_back({jdk});
  return list;
}

std::vector<Setting> asEveryUser(std::vector<Setting> list) {
  if (isRoot()) std::ranges::copy(asOrdinaryUser(list), std::back_inserter(list));
  return list;
}

std::vector<Setting> someJdksAndEveryUser() {
  std::vector<Setting> list = asOrdinaryUser(oldestAndNewestJdk());
  if (isRoot()) list.push_back(onUsualJdk().front());
  return list;
}

}  // namespace

Words asUser(const std::string& user, const std::string& group) {
  return {"setpriv", "--reuid=" + user, "--regid=" + group, "--clear-groups", "--pdeathsig=keep"};
}

std::vector<Setting> allJdks() {
  return settings(installedJdks());
}

std::vector<Setting> jdksFrom(int version) {
  std::vector<Setting> chosen = allJdks();
  std::erase_if(chosen, [&](const Setting& setting) { return setting.jdk.version < version; });
  return chosen;
}

std::vector<Setting> knownJdks(int from) {
  return without(jdksFrom(from), jdksFrom(kNewestKnownJdk + 1));
}

std::vector<Setting> oldestJdk() {
  return settings(std::span(installedJdks()).first(1));
}

std::vector<Setting> onUsualJdk() {
  return {{usualJdk()}};
}

std::vector<Setting> mainJdks(int from) {
  std::vector<Setting> chosen = jdksFrom(from);
  std::erase_if(chosen, [](const Setting& setting) {
    return setting.jdk.version > usualJdk().version && setting.jdk.version != kNewestKnownJdk;
  });
  return chosen;
}

std::vector<Setting> oldestAndNewestJdk(int from) {
  std::vector<Setting> chosen = mainJdks(from);
  if (chosen.size() > 2) chosen.erase(chosen.begin() + 1, chosen.end() - 1);
  return chosen;
}

std::vector<Setting> asOrdinaryUser(std::vector<Setting> settings) {
  for (Setting& setting : settings) setting.as_nobody = isRoot();
  return settings;
}

std::vector<Setting> withVariants(std::vector<Setting> jdks, const Words& variants) {
  std::vector<Setting> settings;
  for (Setting& setting : jdks) {
    for (const std::string& variant : variants) {
      setting.variant = variant;
      settings.push_back(setting);
    }
  }
  return settings;
}

std::vector<Setting> without(std::vector<Setting> settings, const std::vector<Setting>& left_out) {
  std::erase_if(settings, [&](const Setting& setting) {
    return std::ranges::any_of(left_out, [&](const Setting& other) {
      return setting.jdk.version == other.jdk.version && setting.as_nobody == other.as_nobody &&
             setting.variant == other.variant;
    });
  });
  return settings;
}

std::string nameOfSetting(const testing::TestParamInfo<Setting>& info) {
  const Setting& setting = info.param;
  return "jdk" + std::to_string(setting.jdk.version) + (setting.as_nobody ? "_nobody" : "") +
         (setting.variant.empty() ? "" : "_" + setting.variant);
}

bool clockIsAvailable(const std::string& clock, bool as_nobody) {
  if (!clock.starts_with("perf")) return true;
  const bool user_only = clock == "perf-user";
  perf_event_attr event{};
  event.size = sizeof event;
  event.type = PERF_TYPE_SOFTWARE;
  event.config = PERF_COUNT_SW_CPU_CLOCK;
  event.exclude_kernel = user_only ? 1 : 0;
  const int descriptor = static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, 0));
  if (descriptor < 0) return false;
  close(descriptor);
  return !as_nobody ||
         std::stoi(readFile("/proc/sys/kernel/perf_event_paranoid")) <= (user_only ? 2 : 1);
}

JvmTest::JvmTest() : folder_(makeFolder()) {
  // The JVM announces these on standard error, and they would change what is tested.
  for (const char* name : {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"})
    unsetenv(name);
  umask(S_IWGRP | S_IWOTH);
  fs::copy(JLOUPE_KIT, folder_, fs::copy_options::recursive);
  for (const char* file : {"bin/jloupe", "lib/libjloupe.so", "lib/jloupe/libjloupe-on-demand.so"}) {
    fs::create_directory(path(file).parent_path());
    fs::copy(fs::path(JLOUPE_BUILD) / file, path(file));
  }
  if (emulation()) {
    for (const char* file : {"lib/libjloupe.so", "native"}) {
      fs::remove_all(path(file));
      fs::copy(emulation()->build / file, path(file));
    }
  }
  if (GetParam().as_nobody) Process({"chown", "-R", "nobody:", "."}, folder_).wait().orThrow();
}

JvmTest::~JvmTest() {
  if (HasFailure()) {
    std::cout << "The test's commands and files are in " << folder_.string() << "\n";
  } else {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }
}

std::string JvmTest::nativeLibrary(const std::string& name) const {
  return path("native/lib" + name + ".so");
}

Words JvmTest::preloading(const std::string& name, const Words& variables) const {
  return Words{"env", "LD_PRELOAD=" + nativeLibrary(name)} + variables;
}

std::string JvmTest::asyncProfiler(const std::string& options) const {
  run({jdk().tool("jar"), "xf", peerJar("async-profiler"), "linux-x64"}).orThrow();
  return "-agentpath:" + path("linux-x64/libasyncProfiler.so").string() + "=" + options;
}

std::string JvmTest::javaAgent(const std::string& name) const {
  writeFile(path("manifest"), "Premain-Class: " + name +
                                  "\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n");
  run({installedJdks().front().tool("jar"), "cfm", "agent.jar", "manifest"}).orThrow();
  return "-javaagent:agent.jar";
}

Words JvmTest::java(const Launch& launch) const {
  Words flags = {"-cp", "classes:classes" + std::to_string(jdk().version),
                 "-Djava.library.path=" + path("native").string()};
  if (jdk().version >= 21) flags.emplace_back("--enable-native-access=ALL-UNNAMED");
  if (jdk().version == 21) flags.emplace_back("--enable-preview");
  const Words emulator = emulation() ? emulation()->emulator : Words{};
  return launch.through + emulator + Words{jdk().tool("java")} + flags + launch.flags +
         launch.program;
}

Words JvmTest::javaWithAgent(Launch launch) const {
  std::string flag = "-agentpath:" + (launch.agent.empty() ? agent() : launch.agent);
  flag += "=start,file=profile.jfr" + (launch.options.empty() ? "" : "," + launch.options);
  launch.flags.insert(launch.flags.begin(), flag);
  return java(launch);
}

Process JvmTest::start(const Words& command) const {
  if (!GetParam().as_nobody) return {command, folder_};
  return {asUser() + Words{"--reset-env"} + command, folder_};
}

std::string JvmTest::afterLauncher(std::string output, int arguments) {
  const std::string warning =
      "WARNING in native method: JNI call made without checking exceptions when required to from "
      "CallStaticObjectMethod\n";
  for (; jdk().version == 8 && arguments > 0 && output.starts_with(warning); --arguments) {
    output.erase(0, warning.size());
  }
  return output;
}

Recorded JvmTest::record(const Launch& launch) const {
  return {run(javaWithAgent(launch)).orThrow(), samplesOf("profile.jfr"), qualityOf("profile.jfr")};
}

std::string JvmTest::report(const std::string& view, const std::string& file) const {
  return run({tool(), "report", file, "--view", view, "--json"}).orThrow().out;
}

Samples JvmTest::samplesOf(const std::string& file, const std::string& event) const {
  if (event.empty()) return parseSamples(report("samples", file));
  return parseSamples(
      run({tool(), "report", file, "-e", event, "--view", "samples", "--json"}).orThrow().out);
}

ReportedQuality JvmTest::qualityOf(const std::string& file) const {
  return parseQuality(report("quality", file));
}

std::size_t JvmTest::countWithJfr(const std::string& file, const Jdk& reader) const {
  const Outcome printed =
      run({reader.tool("jfr"), "-J-XX:TieredStopAtLevel=1", "print", file}).orThrow();
  return linesStartingWith(printed.out, "jdk.ExecutionSample {").size();
}

using testing::ValuesIn;
JLOUPE_RUN_ON(OnEveryJdk, mainJdks(), allJdks());
JLOUPE_RUN_ON(OnJdk11AndLater, oldestAndNewestJdk(11), jdksFrom(11));
JLOUPE_RUN_ON(OnJdk21AndLater, oldestAndNewestJdk(21), jdksFrom(21));
INSTANTIATE_TEST_SUITE_P(, Once, ValuesIn(onUsualJdk()), nameOfSetting);
JLOUPE_RUN_ON(OnOldestAndNewestJdk, oldestAndNewestJdk(), allJdks());
JLOUPE_RUN_ON(OnOneJdk, onUsualJdk(), allJdks());
JLOUPE_RUN_ON(AsEveryUser, someJdksAndEveryUser(), asEveryUser(allJdks()));
JLOUPE_RUN_ON(AsEveryUserOnOneJdk, asEveryUser(onUsualJdk()), asEveryUser(allJdks()));
JLOUPE_RUN_ON(AsOrdinaryUser, asOrdinaryUser(onUsualJdk()), asOrdinaryUser(allJdks()));

}  // namespace jloupe
