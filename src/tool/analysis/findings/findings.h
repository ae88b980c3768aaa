#pragma once

#include <vector>

#include "tool/analysis/findings/finding.h"
#include "tool/analysis/findings/rule_input.h"

namespace jloupe::tool {

// What every rule finds, the largest cost first. docs/reference/findings.md lists the rules.
std::vector<Finding> findProblems(const RuleInput& seen);

}  // namespace jloupe::tool
