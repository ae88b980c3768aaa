#include "tool/import/overlaps.h"

#include <absl/hash/hash.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <numeric>
#include <optional>

#include "tool/import/input.h"
#include "tool/import/jfr/importer.h"
#include "tool/profile/errors.h"

namespace jloupe::tool {
namespace {

constexpr const char* kRepeatedWarning = "repeated-file";

enum class Extent : bool { Start, Whole };

// Nothing for a file that is empty or unreadable, which the importer will report.
std::optional<std::uint64_t> hashOfContent(const std::string& file, Extent extent) {
  constexpr std::size_t kBlock = std::size_t{1} << 16;
  if (!canBeReadTwice(file)) return std::nullopt;
  try {
    Input input(file);
    std::optional<std::uint64_t> hash;
    for (std::string_view block = input.peek(kBlock); !block.empty(); block = input.peek(kBlock)) {
      hash = absl::HashOf(hash.value_or(0), absl::string_view(block.data(), block.size()));
      if (extent == Extent::Start) break;
      input.consume(block.size());
    }
    return hash;
  } catch (const Failure&) {
    return std::nullopt;
  }
}

using ChunkOutlines = std::vector<jfr_import::ChunkReader::Outline>;

ChunkOutlines skimChunks(const std::string& file) {
  if (auto sound = jfr_import::ChunkReader::skimSound(file)) return std::move(*sound);
  ChunkOutlines outlines;
  try {
    Input input(file);
    if (!jfr_import::looksLikeJfr(input.peek(jfr_import::kHeaderSize))) return outlines;
    jfr_import::Damage ignored;
    jfr_import::ChunkReader reader(input, ignored);
    while (const auto outline = reader.skim()) outlines.push_back(*outline);
  } catch (const Failure&) {
    return outlines;  // The importer reports it.
  }
  return outlines;
}

}  // namespace

bool canBeReadTwice(const std::string& file) {
  std::error_code ignored;
  return file != "-" && std::filesystem::is_regular_file(file, ignored);
}

std::vector<std::size_t> findOriginals(std::span<const std::string> files) {
  std::vector<std::size_t> originals(files.size());
  std::iota(originals.begin(), originals.end(), 0);
  if (files.size() < 2) return originals;
  std::map<std::uint64_t, std::vector<std::size_t>> by_start;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (const auto hash = hashOfContent(files[i], Extent::Start)) by_start[*hash].push_back(i);
  }
  for (const auto& [start, alike] : by_start) {
    if (alike.size() < 2) continue;
    std::map<std::uint64_t, std::size_t> firsts;
    for (const std::size_t i : alike) {
      if (const auto hash = hashOfContent(files[i], Extent::Whole)) {
        originals[i] = firsts.try_emplace(*hash, i).first->second;
      }
    }
  }
  return originals;
}

std::vector<std::size_t> planOverlaps(std::span<const std::string> files,
                                      jfr_import::SeenEvents& seen) {
  std::vector<ChunkOutlines> outlines(files.size());
  std::map<Instant, std::size_t> largest_copies;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (canBeReadTwice(files[i])) {
      outlines[i] = skimChunks(files[i]);
    } else {
      seen.expectAnything();
    }
    for (const auto& [start, size] : outlines[i]) {
      seen.expect(start);
      largest_copies[start] = std::max(largest_copies[start], size);
    }
  }
  std::vector<double> most_missing(files.size());  // As a part of one chunk.
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const auto& [start, size] : outlines[i]) {
      most_missing[i] = std::max(most_missing[i], 1 - shareOf(size, largest_copies[start]));
    }
  }
  std::vector<std::size_t> order(files.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return most_missing[i]; });
  return order;
}

void refuseTwoRecordersAtOnce(const Profile& profile) {
  // The start tells equal pids apart. jloupe gives that of the process, and the JDK that of its VM.
  constexpr std::uint64_t kSameStartMillis = 2000;
  std::map<std::uint64_t, std::map<Recorder, std::vector<const Recording*>>> by_pid;
  for (const Recording& recording : profile.recordings) {
    if (!recording.jvm || recording.jvm->start_millis == 0) continue;
    auto& by_recorder = by_pid[recording.jvm->pid];
    for (const auto& [recorder, others] : by_recorder) {
      if (recorder == recording.recorder) continue;
      const auto twin = std::ranges::find_if(others, [&](const Recording* other) {
        const auto [first, last] =
            std::minmax(other->jvm->start_millis, recording.jvm->start_millis);
        return other->file != recording.file && last - first <= kSameStartMillis &&
               other->start < recording.end && recording.start < other->end;
      });
      if (twin == others.end()) continue;
      throw Failure(fmt::format("{} and {} hold the same time of one JVM from two recorders, so "
                                "together they would count it twice.",
                                (*twin)->file, recording.file),
                    "Give one of them at a time.");
    }
    by_recorder[recording.recorder].push_back(&recording);
  }
}

void RepetitionLog::add(const std::string& file, const jfr_import::Repetition& repetition) {
  constexpr std::size_t kMostNamed = 3;
  const auto& [source, is_whole] = repetition;
  std::string message;
  if (source == file && is_whole) {
    message = fmt::format("{} is named twice, and counts once.", file);
  } else if (source == file) {
    message = fmt::format("Left out the samples that {} repeats.", file);
  } else if (is_whole) {
    message = fmt::format("Left out {}: its samples are also in {}.", file, source);
  } else {
    message = fmt::format("Left out the samples of {} that are also in {}.", file, source);
  }
  if (named_.size() < kMostNamed) {
    named_.push_back({.code = kRepeatedWarning, .message = std::move(message)});
  } else {
    ++unnamed_;
  }
}

std::vector<Warning> RepetitionLog::warnings() const {
  std::vector<Warning> warnings = named_;
  if (unnamed_ > 0) {
    warnings.push_back({.code = kRepeatedWarning,
                        .message = fmt::format("Left out the repeated samples of {}.",
                                               formatCount(unnamed_, "more file"))});
  }
  return warnings;
}

}  // namespace jloupe::tool
