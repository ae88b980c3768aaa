#include "agent/sources/calls/rewriting/class_log.h"

#include <utility>

namespace jloupe::agent {
namespace {

constexpr std::size_t kMostRememberedClasses = 1'000'000;
constexpr std::size_t kMostPackages = 32;
constexpr auto kOtherLoaders = static_cast<LoaderId>(INT32_MAX);

std::size_t hashOfClass(LoaderId loader, std::string_view name) {
  return std::hash<std::string_view>()(name) + static_cast<std::size_t>(loader);
}

// A pattern for the class and its neighbours: "com.acme.*", or the name of one without a package.
std::string patternFor(std::string_view name) {
  const std::size_t first = name.find('/');
  if (first == std::string_view::npos) return std::string(name.substr(0, name.find('$')));
  const std::size_t second = name.find('/', first + 1);
  return withDots(name.substr(0, second == std::string_view::npos ? first : second)) + ".*";
}

}  // namespace

void ClassLog::add(LoaderId id, const LoaderDescription& loader, std::string_view name,
                   ClassOutcome outcome, std::vector<Omission> omissions) {
  const std::scoped_lock lock(mutex_);
  if (seen_.size() == kMostRememberedClasses) seen_.clear();
  if (!seen_.insert(hashOfClass(id, name)).second) return;
  const bool has_row = loaders_.size() < kMostLoaders || loaders_.contains(id);
  LoaderSummary& row = loaders_[has_row ? id : kOtherLoaders];
  if (row.version == 0) {
    row.id = has_row ? id : kOtherLoaders;
    row.type = has_row && !loader.types.empty() ? loader.types.front() : "";
    row.name = has_row ? loader.name : "(other loaders)";
  }
  row.version = ++version_;
  ++row.classes.at(static_cast<std::size_t>(outcome));
  const std::string pattern = patternFor(name);
  if (row.packages.size() < kMostPackages || row.packages.contains(pattern))
    ++row.packages[pattern];
  for (Omission& omission : omissions) {
    if (omissions_.size() < kMostOmissions) omissions_.push_back(std::move(omission));
  }
}

bool ClassLog::has(LoaderId id, std::string_view name) const {
  const std::scoped_lock lock(mutex_);
  return seen_.contains(hashOfClass(id, name));
}

std::vector<LoaderSummary> ClassLog::loadersSince(std::uint64_t& version) const {
  const std::scoped_lock lock(mutex_);
  std::vector<LoaderSummary> changed;
  for (const auto& [id, row] : loaders_) {
    if (row.version > version) changed.push_back(row);
  }
  version = version_;
  return changed;
}

std::vector<Omission> ClassLog::omissionsFrom(std::size_t& index) const {
  const std::scoped_lock lock(mutex_);
  return {omissions_.begin() + std::exchange(index, omissions_.size()), omissions_.end()};
}

}  // namespace jloupe::agent
