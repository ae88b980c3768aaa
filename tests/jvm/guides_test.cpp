// Runs the commands of the manual's guides, and looks for the output that they show.

#include <regex>

#include "jvm/harness/otlp_endpoint.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using namespace testing;

// A line without what differs from run to run: figures, units, addresses, registers and drawings.
// The number of a source line stays.
std::string wordsOf(const std::string& line) {
  static const std::regex kFigure(R"(0x[0-9a-f]+|\b\d[\w.+-]*( (ns|us|ms|s|B|kB|MB|GB)\b)?)");
  static const std::regex kRegister(R"(\b(r\d+[dwb]?|[re]([a-d]x|[sd]i|[sb]p))\b)");
  static const std::regex kWord(R"([A-Za-z][\w$.]*)");
  std::string text = std::regex_replace(line, std::regex(R"(([a-z]):(\d+)\b)"), "$1_$2");
  text = std::regex_replace(std::regex_replace(text, kFigure, " "), kRegister, " ");
  std::string words;
  for (auto word = std::sregex_iterator(text.begin(), text.end(), kWord);
       word != std::sregex_iterator(); ++word) {
    words += word->str() + " ";
  }
  return words;
}

// The blocks of a page that are marked `console`.
struct Transcript {
  Words commands;
  Words output;
};

Transcript transcriptIn(const std::string& page) {
  Transcript transcript;
  bool is_inside = false;
  for (const std::string& line : linesOf(page)) {
    if (line.starts_with("```")) {
      is_inside = line == "```console";
    } else if (is_inside && line.starts_with("$ ")) {
      transcript.commands.push_back(line.substr(2));
    } else if (is_inside && line.starts_with("> ")) {
      transcript.commands.back() += "\n" + line.substr(2);
    } else if (is_inside && !wordsOf(line).empty()) {
      transcript.output.push_back(line);
    }
  }
  return transcript;
}

class Guide : public WithEndpoint {
 protected:
  // `local` has patterns of the page's text, and what stands for each here. All commands must end
  // with 0, but the last with `status`. Each line that the page shows must begin one of theirs.
  void follow(const std::string& file, const std::map<std::string, std::string>& local = {},
              int status = 0) const {
    std::string page = readFile(JLOUPE_SOURCE "/" + file);
    for (const auto& [theirs, ours] : local)
      page = std::regex_replace(page, std::regex(theirs), ours);
    const auto [commands, shown] = transcriptIn(page);
    ASSERT_THAT(shown, Not(IsEmpty()));
    const std::string folders =
        path("bin").string() + ":" + (jdk().home / "bin").string() + ":/usr/bin:/bin";
    std::string printed;
    for (const std::string& command : commands) {
      const Outcome outcome = run(withOnly({"PATH=" + folders}) + Words{"sh", "-ec", command});
      printed += outcome.out + outcome.err;
      ASSERT_EQ(outcome.status, &command == &commands.back() ? status : 0) << command << printed;
    }
    Words lines = linesOf(printed);
    std::ranges::transform(lines, lines.begin(), wordsOf);
    const auto isMissing = [&](const std::string& line) {
      const std::string words = wordsOf(line);
      return std::ranges::none_of(lines, [&](const auto& each) { return each.starts_with(words); });
    };
    Words missing;
    std::ranges::copy_if(shown, std::back_inserter(missing), isMissing);
    EXPECT_THAT(missing, IsEmpty()) << "The commands printed:\n" << printed;
  }
};

JLOUPE_RUN_ON(Guide, asOrdinaryUser(onUsualJdk()), asOrdinaryUser(onUsualJdk()));

TEST_P(Guide, OfASlowServiceAndTheReadme) {
  std::filesystem::copy(JLOUPE_BUILD "/tests/jvm/shop/target/shop.jar", path("shop.jar"));
  Process shop = start({jdk().tool("java"), "-jar", "shop.jar", "--server.port=0"});
  const std::string pid = idWhenReady(shop);
  const Words load{jdk().tool("java"), "-cp", "shop", "Load",
                   std::to_string(std::lround(shop.soFar().fact("port")))};
  run(load + Words{"100000"}).orThrow();
  const Process client = start(load + Words{"1000000"});
  // Another test's shop may have the same name.
  for (const char* page : {"docs/guides/slow-service.md", "README.md"}) {
    follow(page, {{"wall shop.jar", "wall " + pid}});
  }
}

TEST_P(Guide, OfSlowRequests) {
  std::filesystem::copy(JLOUPE_BUILD "/tests/jvm/servers/classes", path("servers"));
  std::filesystem::copy(JLOUPE_BUILD "/tests/jvm/servers/spring", path("spring"),
                        std::filesystem::copy_options::recursive);
  Process service =
      start({jdk().tool("java"), "-Dbusy=true", "-cp", "classes:servers:spring:spring/*",
             "SpringServer", "--server.port=0", "--server.address=127.0.0.1"});
  follow("docs/guides/slow-requests.md", {{"4711", idWhenReady(service)}});
}

TEST_P(Guide, OfABenchmark) {
  std::string jars = "benchmarks";
  for (const std::filesystem::path jar :
       {std::string(JLOUPE_BUILD "/lib/jloupe-jmh.jar"), peerJar("jmh-core"),
        peerJar("jopt-simple"), peerJar("commons-math3")}) {
    std::filesystem::copy(jar, path(jar.filename()));
    jars += ":" + jar.filename().string();
  }
  std::filesystem::copy(JLOUPE_SOURCE "/examples/jmh/src", path("src"),
                        std::filesystem::copy_options::recursive);
  follow("docs/guides/benchmark.md",
         {{"-cp benchmarks.jar:\\S+", "-Djmh.ignoreLock=true -cp " + jars}});
}

TEST_P(Guide, OfALeak) {
  Process jvm = start(java({.program = {"Sessions"}, .flags = {"-Xmx1g"}}));
  follow("docs/guides/leak.md", {{"4711", idWhenReady(jvm)}});
}

TEST_P(Guide, OfARegression) {
  for (const auto& [jar, rules] : {std::pair("old.jar", "a"), {"new.jar", "abc"}}) {
    writeFile(path("rules"), rules);
    run({jdk().tool("jar"), "cfe", jar, "Invoices", "rules", "-C", "classes", "Invoices.class"})
        .orThrow();
  }
  follow("docs/guides/regression.md", {}, 3);
}

TEST_P(Guide, OfAFleet) {
  std::ignore = record({.program = {"Spin", "500"}});
  Process endpoint = startEndpoint();
  follow("docs/guides/fleet.md", {{"http://localhost:4318", urlOf(endpoint)}});
  EXPECT_EQ(acceptedBy(endpoint), reportedOf("profile.jfr"));
}

}  // namespace
}  // namespace jloupe
