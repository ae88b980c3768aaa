#include "common/os/recording_probe.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "common/jfr/chunk.h"
#include "common/os/descriptor.h"

namespace jloupe {
namespace {

// The offsets of three numbers in a chunk's header.
constexpr std::size_t kSizeField = 8;
constexpr std::size_t kLastCheckpointField = 16;
constexpr std::size_t kStartField = 32;

std::string readAt(const Descriptor& file, std::uint64_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max(pread(file.get(), bytes.data(), size, static_cast<off_t>(offset)), 0L));
  return bytes;
}

bool isChunkHeader(const std::string& bytes) {
  return bytes.size() >= jfr::ChunkHeader::kSize && bytes.starts_with(std::string_view("FLR\0", 4));
}

std::uint64_t headerField(const std::string& header, std::size_t offset) {
  std::uint64_t value = 0;
  for (const unsigned char byte : header.substr(offset, 8)) value = value << 8 | byte;
  return value;
}

// The event jloupe.RecordingEnd is its size, its type and its time, a compressed integer.
bool isRecordingEnd(std::string_view event) {
  const auto continues = [](unsigned char byte) { return byte >= 0x80; };
  return static_cast<std::size_t>(event[0]) == event.size() &&
         event[1] == static_cast<char>(jfr::TypeId::RecordingEnd) &&
         std::all_of(event.begin() + 2, event.end() - 1, continues) && !continues(event.back());
}

// A recording's end stands right before the last checkpoint of its last chunk.
bool hasRecordingEnd(const Descriptor& file, std::uint64_t file_size) {
  constexpr std::size_t kShortestEnd = 3;
  constexpr std::size_t kLongestEnd = 10;
  std::uint64_t last_checkpoint = 0;
  for (std::uint64_t chunk = 0; chunk < file_size;) {
    const std::string header = readAt(file, chunk, jfr::ChunkHeader::kSize);
    const std::uint64_t size = isChunkHeader(header) ? headerField(header, kSizeField) : 0;
    if (size < jfr::ChunkHeader::kSize || size > file_size - chunk) return false;
    last_checkpoint = chunk + headerField(header, kLastCheckpointField);
    chunk += size;
  }
  const std::string before = readAt(file, last_checkpoint - kLongestEnd, kLongestEnd);
  for (std::size_t size = kShortestEnd; size <= before.size(); ++size) {
    if (isRecordingEnd(std::string_view(before).substr(before.size() - size))) return true;
  }
  return false;
}

}  // namespace

std::optional<RecordingProbe> probeRecording(const std::string& path) {
  constexpr std::size_t kEnoughForMetadata = 32 << 10;
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  const std::string start = readAt(file, 0, kEnoughForMetadata);
  if (!isChunkHeader(start) || start.find("jloupe.Recording") == std::string::npos) {
    return std::nullopt;
  }
  return RecordingProbe{.start = headerField(start, kStartField),
                        .is_finished = hasRecordingEnd(file, status.st_size)};
}

}  // namespace jloupe
