#include "agent/sources/calls/rewriting/redefinitions.h"

namespace jloupe::agent {

// JVMTI has no event for the end of a redefinition. It has ended when the next hook is called.
void Redefinitions::History::settle(const LoadedCode& code) {
  if (!proposed.empty() && code.version() != version_before_proposal) accepted.swap(proposed);
  proposed.clear();
}

void Redefinitions::propose(const ClassKey& type, const LoadedCode& code,
                            std::string_view class_file) {
  const std::scoped_lock lock(mutex_);
  History& history = classes_[type];
  history.settle(code);
  history.proposed = class_file;
  history.version_before_proposal = code.version();
}

bool Redefinitions::hasAny(const ClassKey& type) const {
  const std::scoped_lock lock(mutex_);
  return classes_.contains(type);
}

std::optional<std::string> Redefinitions::newest(const ClassKey& type, const LoadedCode& code) {
  std::unique_lock lock(mutex_);
  const auto found = classes_.find(type);
  if (found == classes_.end()) return std::nullopt;
  found->second.settle(code);
  std::string accepted = found->second.accepted;
  lock.unlock();
  return code.isDefinedBy(accepted) ? std::optional(std::move(accepted)) : std::nullopt;
}

void Redefinitions::markAsCached(const ClassKey& type, std::string_view class_file) {
  const std::scoped_lock lock(mutex_);
  const auto found = classes_.find(type);
  if (found != classes_.end()) found->second.cached_file = class_file.data();
}

bool Redefinitions::wasCached(const ClassKey& type, std::string_view class_file) const {
  const std::scoped_lock lock(mutex_);
  const auto found = classes_.find(type);
  return found != classes_.end() && found->second.cached_file == class_file.data();
}

void Redefinitions::keepOnlyClassesWithProbes(const Catalog& catalog) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(classes_, [&](const auto& entry) { return !catalog.hasProbes(entry.first); });
}

}  // namespace jloupe::agent
