#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "tool/cli/commands/record.h"
#include "tool/cli/formats.h"

// What `record` does before and after the recording, however it reached the JVM.

namespace jloupe::tool {

struct Destination {
  std::filesystem::path recording;  // The agent's JFR file.
  std::string output;
  const Format* conversion = nullptr;  // Null if the recording is the output.
  SourceOptions source;
  JipOutput jip{};
  bool is_quiet = false;

  [[nodiscard]] bool usesStdout() const { return output == "-"; }
};

// These throw unless all of it can be written.
Destination planDestination(const std::string& output, const std::string& format_name,
                            const SourceOptions& source = {}, bool has_calls = false);
Destination planDestination(const RecordCommand& command);

// With the recording under another name, and the output that is made from it beside that.
Destination renamed(Destination destination, const std::string& recording);

// Names the files, writes the output and prints the summary.
void presentResult(std::span<const std::string> files, const Destination& destination);

}  // namespace jloupe::tool
