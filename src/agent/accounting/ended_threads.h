#pragma once

#include <cstddef>
#include <vector>

#include "agent/store/usage.h"

namespace jloupe::agent {

// The last CPU time of the threads that ended, or gave up a name, between two readings. Only the
// busiest keep their names, so that a storm of threads fills neither memory nor the file.
class EndedThreads {
 public:
  static constexpr std::size_t kMostNamed = 100;

  void add(ThreadUsage usage);

  // The others are summed, as one thread for each account.
  void moveTo(std::vector<ThreadUsage>& used);

 private:
  void keepBusiest();

  std::vector<ThreadUsage> named_;
  CpuTimes others_;
};

}  // namespace jloupe::agent
