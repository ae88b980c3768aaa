#pragma once

#include <span>
#include <string>

namespace jloupe::tool {

// `jloupe --for-jmh QUESTION` tells the JMH profilers what only the tool knows, in lines whose
// fields are separated by tabs. Throws UsageError and Failure.
//
//   ratios         NAME UNIT PART WHOLE        how each ratio is made of two counters
//   counters FILE  NAME UNIT VALUE IS_TOTAL    the file's totals (1) and ratios (0)
//   start FILE     start MILLISECONDS          when the file begins, since 1970
std::string answerJmh(std::span<const std::string> question);

}  // namespace jloupe::tool
