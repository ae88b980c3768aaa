#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/options/file_pattern.h"

namespace jloupe::agent {

// A file that a pattern could have named.
struct SeriesFile {
  std::string name;       // As the pattern gives it. With another format, that of the output.
  std::string recording;  // The JFR file for that name. It may be gone.
  FilePattern::Match match;
};

// Where earlier runs have left the series of files that one pattern names. It knows only names and
// times, so a file may turn out to be somebody else's.
class EarlierRuns {
 public:
  // `folder` is where a relative pattern starts. With `is_converted`, recordings stand beside the
  // names that the pattern gives, as NAME.jfr.
  EarlierRuns(const FilePattern& pattern, const std::string& folder, bool is_converted);

  // The number of the file that follows theirs.
  [[nodiscard]] std::uint64_t nextNumber() const { return next_number_; }

  // Oldest first, and only jloupe's recordings. Those of a JVM that is still recording are left
  // out, as far as %p tells them apart. It reads from each file.
  [[nodiscard]] std::vector<SeriesFile> recordings() const;

 private:
  std::vector<SeriesFile> files_;
  std::uint64_t next_number_ = 0;
};

}  // namespace jloupe::agent
