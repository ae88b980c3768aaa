#include "tool/cli/default_files.h"

#include <unistd.h>

#include <fstream>

#include "common/os/file_names.h"
#include "common/os/recording_probe.h"
#include "tool/export/output_file.h"
#include "tool/profile/errors.h"

// Each line of the list is a recording's start and its name. The start tells it from a later
// recording of that name.

namespace jloupe::tool {
namespace {

std::string listBeside(const std::string& recording) {
  return hiddenBeside(recording, ".run");
}

bool startsAt(const std::string& file, std::uint64_t start) {
  const std::optional<RecordingProbe> recording = probeRecording(file);
  return recording && recording->start == start;
}

}  // namespace

void rememberRun(const std::string& recording, std::span<const std::string> files) {
  if (fileNameOf(recording) != kDefaultFile) return;
  unlink(listBeside(recording).c_str());
  if (files.size() < 2) return;
  try {
    OutputFile list(listBeside(recording), files);
    for (const std::string& file : files) {
      if (const std::optional<RecordingProbe> probe = probeRecording(file)) {
        list.output().print("{} {}\n", probe->start, fileNameOf(file));
      }
    }
    list.commit();
  } catch (const Failure&) {
    return;  // The summary then suggests a command that names the files.
  }
}

std::vector<std::string> defaultFiles() {
  std::vector<std::string> files;
  bool has_default = false;
  std::ifstream list(listBeside(kDefaultFile));
  std::uint64_t start = 0;
  for (std::string name; list >> start >> name;) {
    if (name != fileNameOf(name) || !startsAt(name, start)) continue;
    has_default |= name == kDefaultFile;
    files.push_back(name);
  }
  return has_default ? files : std::vector<std::string>{kDefaultFile};
}

}  // namespace jloupe::tool
