#pragma once

#include <span>
#include <string>

#include "tool/export/output.h"

namespace jloupe::tool {

// A file that appears whole or not at all: until commit(), an earlier file of that name is intact.
// "-", devices and pipes are written directly. One may exist at a time.
class OutputFile {
 public:
  // Nobody can read the file who cannot read all the `inputs`. Throws Failure, also if the file is
  // a recording in progress.
  OutputFile(const std::string& path, std::span<const std::string> inputs);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  Output& output() { return output_; }
  void commit();

 private:
  int open(std::span<const std::string> inputs);

  std::string path_;
  std::string draft_;  // Empty if there is none.
  int descriptor_;
  Output output_;
};

}  // namespace jloupe::tool
