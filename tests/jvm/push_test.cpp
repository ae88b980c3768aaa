// Pushing to an endpoint that refuses, throttles and hangs: nothing is lost, and nothing goes
// twice.

#include <algorithm>
#include <csignal>

#include "jvm/harness/otlp_endpoint.h"
#include "jvm/harness/running_jvm.h"

namespace jloupe {
namespace {

using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;

const std::string kCredentials = "OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20s3cr3t";

class Pushing : public WithEndpoint {
 protected:
  Pushing() {
    std::filesystem::copy(JLOUPE_SOURCE "/tests/release-0.1.0/samples.jfr.gz", path("all.jfr.gz"));
  }

  Outcome push(const Words& arguments, const Words& variables = {}) const {
    return run(withOnly(variables) + Words{tool(), "push"} + arguments);
  }

  static Words linesOfKind(const Process& endpoint, const std::string& kind) {
    return linesStartingWith(endpoint.soFar().out, kind + " ");
  }
};

JLOUPE_RUN_ON(Pushing, asOrdinaryUser(onUsualJdk()), asOrdinaryUser(onUsualJdk()));

TEST_P(Pushing, EveryEventArrivesOnceAsTheVariablesSay) {
  Process endpoint = startEndpoint();
  const std::string url = urlOf(endpoint);
  EXPECT_THAT(push({"all.jfr.gz"}).err, HasSubstr("no endpoint was given"));
  EXPECT_THAT(push({"all.jfr.gz", "--to", "http://me:s3cr3t@127.0.0.1:1"}).err,
              AllOf(HasSubstr("no password"), Not(HasSubstr("s3cr3t"))));

  const Words variables{"OTEL_EXPORTER_OTLP_ENDPOINT=" + url + "/", kCredentials,
                        "OTEL_SERVICE_NAME=shop",
                        "OTEL_RESOURCE_ATTRIBUTES=service.name=other, region = eu%2Cwest,"};
  push({"all.jfr.gz"}, variables).orThrow();
  EXPECT_THAT(push({"all.jfr.gz"}, variables).orThrow().err, HasSubstr("1 by an earlier push"));
  EXPECT_THAT(acceptedBy(endpoint), AllOf(reportedOf("all.jfr.gz"), SizeIs(testing::Ge(5))));
  EXPECT_THAT(linesOf(endpoint.soFar().out),
              IsSupersetOf({"resource service.name=shop", "resource region=eu,west", "timed cpu",
                            "key thread.name"}));

  push({"all.jfr.gz", "--again", "--to", url}, {"OTEL_EXPORTER_OTLP_COMPRESSION=None"}).orThrow();
  EXPECT_THAT(linesOfKind(endpoint, "request"),
              ElementsAre("request 200 gzip Bearer s3cr3t", "request 200 null null"));
}

TEST_P(Pushing, AnEndpointThatHangsThrottlesAndLimitsSizesGetsEachSampleOnce) {
  Process endpoint = startEndpoint({"hang", "413", "200", "429", "503"});
  const Words arguments{"all.jfr.gz", "--to", urlOf(endpoint)};
  const Words once = arguments + Words{"--patience", "0s"};
  const Outcome hung = push(once, {"OTEL_EXPORTER_OTLP_TIMEOUT=1000"});
  EXPECT_EQ(hung.status, 1);
  EXPECT_THAT(hung.err, HasSubstr("Nothing is lost"));
  endpoint.awaitOutput("request hang");

  const Words no_timeout{"OTEL_EXPORTER_OTLP_TIMEOUT=0"};
  EXPECT_THAT(push(once, no_timeout).err, HasSubstr("it answered 429"));
  push(arguments, no_timeout).orThrow();
  EXPECT_EQ(acceptedBy(endpoint), reportedOf("all.jfr.gz"));
  // A new process keeps to the Retry-After that the last one got.
  const Words times = linesOfKind(endpoint, "time");
  ASSERT_THAT(times, SizeIs(6));
  EXPECT_GE(std::stoll(times[4].substr(5)) - std::stoll(times[3].substr(5)), 1990);
}

TEST_P(Pushing, RefusedDataIsNotSentAgainButWrongCredentialsLoseNothing) {
  Process endpoint = startEndpoint({"401", "part", "400"});
  const Words arguments{"all.jfr.gz", "--to", urlOf(endpoint)};
  const auto refusalOf = [&](const Words& words) {
    const Outcome outcome = push(words, {kCredentials});
    EXPECT_EQ(outcome.status, 1);
    return outcome.err;
  };
  EXPECT_THAT(refusalOf(arguments), AllOf(HasSubstr("401: not for ***"), Not(HasSubstr("s3cr3t"))));
  EXPECT_THAT(refusalOf(arguments), HasSubstr("it rejected 1 profile of a request: too old"));
  EXPECT_THAT(push(arguments).orThrow().err, HasSubstr("could not deliver all"));
  EXPECT_THAT(refusalOf(arguments + Words{"--again"}), HasSubstr("it answered 400"));
  EXPECT_THAT(linesOfKind(endpoint, "request"), SizeIs(3));
}

TEST_P(Pushing, AServerWithAnUnknownCertificateGetsNothing) {
  const Words keytool{jdk().tool("keytool"),
                      "-J-XX:TieredStopAtLevel=1",
                      "-keystore",
                      "keys.p12",
                      "-storepass",
                      "password",
                      "-alias",
                      "own"};
  run(keytool +
      Words{"-genkeypair", "-keyalg", "EC", "-dname", "CN=own", "-ext", "san=ip:127.0.0.1"})
      .orThrow();
  run(keytool + Words{"-exportcert", "-rfc", "-file", "own.pem"}).orThrow();
  Process endpoint = startEndpoint(
      {}, {"-Djavax.net.ssl.keyStore=keys.p12", "-Djavax.net.ssl.keyStorePassword=password"});
  const Words arguments{"all.jfr.gz", "--to", urlOf(endpoint, "https")};
  EXPECT_THAT(push(arguments).err, HasSubstr("OTEL_EXPORTER_OTLP_CERTIFICATE"));
  EXPECT_THAT(linesOfKind(endpoint, "request"), IsEmpty());
  push(arguments, {"OTEL_EXPORTER_OTLP_CERTIFICATE=own.pem"}).orThrow();
  EXPECT_EQ(acceptedBy(endpoint), reportedOf("all.jfr.gz"));
}

TEST_P(Pushing, ALoopsFilesWaitForTheEndpointAndGoInOrderAfterARestart) {
  run({"mkdir", "loop"}).orThrow();
  writeFile(path("down"), "");
  Process endpoint = startEndpoint();
  const auto commandOf = [&](const std::string& service) {
    return javaWithAgent(
        {.program = {"Service"},
         .options = "loop=1s,file=loop/%p-%n.jfr,label=zone=a,push=" + urlOf(endpoint),
         .through = withOnly({kCredentials, "OTEL_SERVICE_NAME=" + service})});
  };
  {
    Process first = start(commandOf("old"));
    const std::string pid = idWhenReady(first);
    endpoint.awaitOutput("request 429");
    for (const auto& file : std::filesystem::directory_iterator("/proc/" + pid + "/fd")) {
      std::error_code closed;
      EXPECT_THAT(std::filesystem::read_symlink(file, closed).string(), Not(StartsWith("socket:")));
    }
    endSurvivor(first);
  }
  EXPECT_THAT(acceptedBy(endpoint), IsEmpty());

  Process second = start(commandOf("new"));
  idWhenReady(second);
  std::filesystem::remove(path("down"));
  endpoint.awaitOutput("request 200");
  EXPECT_THAT(endSurvivor(second).err, Not(HasSubstr("s3cr3t")));
  const TotalsByType recorded = reportedOf("loop");
  awaitCondition("all has arrived",
                 [&] { return acceptedBy(endpoint)["cpu"] >= recorded.at("cpu"); });
  EXPECT_EQ(acceptedBy(endpoint), recorded);
  EXPECT_TRUE(std::ranges::is_sorted(linesOfKind(endpoint, "start")));
  EXPECT_THAT(linesOfKind(endpoint, "request"), Each(HasSubstr("Bearer s3cr3t")));
  EXPECT_THAT(
      linesOfKind(endpoint, "resource"),
      IsSupersetOf({"resource zone=a", "resource service.name=old", "resource service.name=new"}));
  EXPECT_EQ(run({"grep", "-qa", "service.name", "loop/" + namesIn(path("loop")).back()}).status, 0);
  EXPECT_EQ(run({"grep", "-r", "s3cr3t", "loop"}).status, 1);
}

TEST_P(Pushing, RecordSendsWhileItRunsAndKeepsWhatItCannotSend) {
  Process endpoint = startEndpoint({"200", "401"});
  const std::string url = urlOf(endpoint);
  Process recording =
      start(withOnly({}) + Words{tool(), "record", "-e", "wall", "--push", url, "--"} +
            java({.program = {"Commanded"}}));
  endpoint.awaitOutput("request 200");
  recording.signalGroup(SIGINT);
  EXPECT_THAT(recording.wait().err, HasSubstr("What was not sent waits in"));
  push({"profile.jfr.unsent", "--to", url}).orThrow();
  EXPECT_THAT(push({"profile.jfr", "--to", " HTTP" + url.substr(4) + " "}).orThrow().err,
              HasSubstr("1 by an earlier push"));
  EXPECT_EQ(acceptedBy(endpoint), reportedOf("profile.jfr"));
}

TEST_P(Pushing, RecordOfARunningJvmSendsAllOfIt) {
  Process endpoint = startEndpoint();
  Process jvm = start(java({.program = {"Service"}}));
  run(withOnly({}) + Words{tool(), "record", "-d", "1s", "-e", "cpu,wall", "--push",
                           urlOf(endpoint), idWhenReady(jvm)})
      .orThrow();
  EXPECT_THAT(acceptedBy(endpoint), AllOf(reportedOf("profile.jfr"), SizeIs(testing::Ge(2))));
  EXPECT_EQ(endSurvivor(jvm).out, "ready\n");
}

}  // namespace
}  // namespace jloupe
