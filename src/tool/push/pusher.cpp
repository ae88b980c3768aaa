#include "tool/push/pusher.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "common/os/file_locks.h"
#include "common/os/recording_probe.h"
#include "tool/export/gzip.h"
#include "tool/export/otlp.h"
#include "tool/import/load.h"
#include "tool/profile/text.h"

namespace jloupe::tool::push {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// A fifth of what the specification lets a server refuse, and what gRPC takes behind a collector.
constexpr std::size_t kLargestRequest = 4'000'000;

// Other recorders' files stay in the order given, before jloupe's.
void sortByStart(std::vector<std::string>& files) {
  std::map<std::string, std::uint64_t> starts;
  for (const std::string& file : files)
    starts[file] = probeRecording(file).value_or(RecordingProbe()).start;
  std::ranges::stable_sort(files, {}, [&](const std::string& file) { return starts.at(file); });
}

}  // namespace

PushReport Pusher::push(std::vector<std::string> files) {
  report_ = {};
  sortByStart(files);
  std::map<fs::path, Receipts> by_folder;
  try {
    for (const std::string& file : files) {
      const fs::path folder = fs::weakly_canonical(fs::absolute(file).parent_path());
      const auto [entry, is_new] =
          by_folder.try_emplace(folder, folder, settings_.url, manner_.patience);
      if (is_new && !entry->second.canRemember() && fs::exists(folder)) {
        report_.notes.push_back(fmt::format(
            "{} cannot be written, so a further push sends its files again.", folder.string()));
      }
      pushFile(file, entry->second);
    }
  } catch (const Failure& failure) {
    report_.problems.push_back(failure);
  }
  return std::move(report_);
}

void Pusher::noteAsSent(const std::string& file, bool is_whole) const {
  Receipts(fs::absolute(file).parent_path(), settings_.url, manner_.patience)
      .put(file, {.is_complete = true, .has_refusal = !is_whole});
}

void Pusher::pushFile(const std::string& file, const Receipts& receipts) {
  if (isLocked(file)) {
    report_.problems.emplace_back(fmt::format("{} is still being recorded.", file),
                                  "Push it when it has ended, or use `jloupe record --push`.");
    return;
  }
  const Receipt receipt = manner_.ignores_receipts ? Receipt() : receipts.of(file);
  if (receipt.is_complete) {
    if (receipt.has_refusal)
      report_.notes.push_back(fmt::format(
          "An earlier push could not deliver all of {}. --again sends all of it.", file));
    ++report_.sent_earlier;
    return report_.settled.push_back(file);
  }
  std::optional<Profile> profile;
  try {
    profile.emplace(loadProfile({&file, 1}, nullptr, {}, {}, {.needs = {.instructions = false}}));
  } catch (const Failure& failure) {
    report_.problems.push_back(failure);
    if (access(file.c_str(), R_OK) == 0)
      receipts.put(file, {.is_complete = true, .has_refusal = true});
    return;
  }
  pushSamples(file, *profile, receipts, receipt);
  report_.settled.push_back(file);
}

void Pusher::pushSamples(const std::string& file, const Profile& profile, const Receipts& receipts,
                         Receipt receipt) {
  const std::vector<Selection> events = selectEveryEvent(Selection(profile, {}));
  std::size_t all = 0;
  for (const Selection& event : events) all += event.samples().size();
  if (all == 0) receipts.put(file, {.is_complete = true});
  while (receipt.samples < all) {
    const std::size_t count = std::min(all - receipt.samples, most_samples_);
    std::string body =
        encodeOtlpRequest(events, {receipt.samples, receipt.samples + count}, settings_.resource);
    Verdict verdict{Verdict::Kind::TooLarge};
    std::optional<HeldSignals> held;
    if (body.size() <= kLargestRequest || count == 1) {
      if (settings_.compresses) body = gzip(body);
      verdict = deliver(body, receipts, held);
    }
    if (verdict.kind == Verdict::Kind::TooLarge && count > 1) {
      most_samples_ = count / 2;
      continue;
    }
    if (verdict.kind == Verdict::Kind::Accepted) {
      report_.samples += count;
      report_.bytes += body.size();
      if (!verdict.text.empty())
        report_.notes.push_back(fmt::format("{} warns: {}.", settings_.url, describe(verdict)));
    } else if (!std::exchange(receipt.has_refusal, true)) {
      report_.problems.emplace_back(
          fmt::format("{} did not take all of {}: {}.", settings_.url, file, describe(verdict)),
          "The file stays, and is not sent again unless you give --again.");
    }
    receipt.samples += count;
    receipt.is_complete = receipt.samples == all;
    receipts.put(file, receipt);
  }
}

// Throws Failure unless the endpoint has judged the data.
Verdict Pusher::deliver(std::string_view body, const Receipts& receipts,
                        std::optional<HeldSignals>& held) {
  if (!client_) client_.emplace(settings_);
  const Instant deadline = std::chrono::system_clock::now() + manner_.patience;
  Verdict verdict{Verdict::Kind::TryAgain, "it has asked for a pause"};
  Instant next_try = std::min<Instant>(receipts.earliestTry(), deadline + 1h);
  for (Duration backoff = 1s; next_try <= deadline;
       backoff = std::min<Duration>(2 * backoff, 30s)) {
    held.reset();
    std::this_thread::sleep_until(next_try);
    if (settings_.timeout > 0s) held.emplace();  // Or else the request might never end.
    const HttpAnswer answer = client_->post(body);
    verdict = verdictOn(answer);
    if (verdict.kind == Verdict::Kind::Misdirected) {
      throw Failure(
          fmt::format("cannot push to {}: {}.", settings_.url, describe(verdict)),
          answer.is_about_trust
              ? "Name the certificate that signed the server's in OTEL_EXPORTER_OTLP_CERTIFICATE."
              : "Check the URL and OTEL_EXPORTER_OTLP_HEADERS. A Collector needs a pipeline for "
                "profiles.");
    }
    if (verdict.kind != Verdict::Kind::TryAgain) return verdict;
    const Duration jittered(
        std::uniform_int_distribution(backoff.count() / 2, backoff.count())(random_));
    next_try = std::chrono::system_clock::now() +
               (answer.retry_after > 0s ? answer.retry_after : jittered);
    if (answer.retry_after > 0s) receipts.putEarliestTry(next_try);
  }
  throw Failure(fmt::format("cannot push to {}: {}.", settings_.url, describe(verdict)),
                "Nothing is lost. A further push goes on from here.");
}

std::string Pusher::describe(const Verdict& verdict) const {
  constexpr std::size_t kLongestText = 300;
  return shortened(printable(toUtf8(settings_.withoutSecrets(verdict.text))), kLongestText);
}

}  // namespace jloupe::tool::push
