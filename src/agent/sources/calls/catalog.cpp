#include "agent/sources/calls/catalog.h"

namespace jloupe::agent {

Catalog::Catalog() : sites_(static_cast<std::size_t>(OwnSite::Count)) {
  sites_[static_cast<std::size_t>(OwnSite::Allocation)].site.allocated = "[B";
}

SiteId Catalog::add(LoaderId loader, std::string_view holder, const classfile::Site& site) {
  classfile::ByteWriter key;
  for (const std::string_view text : {holder, site.name, site.descriptor, site.allocated}) {
    key.u4(text.size()).append(text);
  }
  key.u4(static_cast<std::size_t>(loader)).u2(site.line);

  const std::scoped_lock lock(mutex_);
  if (const auto known = ids_.find(key.bytes()); known != ids_.end()) return known->second;
  if (sites_.size() == kMostSites) {
    throw classfile::CannotRewrite("a million other places have had probes in this JVM");
  }
  SiteRecord& record = sites_.emplace_back(SiteRecord{loader, {}, {}});
  const auto& [kept, id] = *ids_.emplace(key.bytes(), static_cast<SiteId>(sites_.size() - 1)).first;
  classfile::ByteReader in(kept);
  const auto next = [&] { return in.take(in.u4()); };
  record = {loader, next(), {next(), next(), site.modifiers, site.line, next()}};
  return id;
}

SiteRecord Catalog::find(SiteId id) const {
  const std::scoped_lock lock(mutex_);
  const auto index = static_cast<std::size_t>(id);
  return index < sites_.size() ? sites_[index] : SiteRecord{};
}

void Catalog::setHasProbes(const ClassKey& type, bool has_probes) {
  const std::scoped_lock lock(mutex_);
  if (has_probes) {
    with_probes_.insert(type);
  } else {
    with_probes_.erase(type);
  }
}

bool Catalog::hasProbes(const ClassKey& type) const {
  const std::scoped_lock lock(mutex_);
  return with_probes_.contains(type);
}

bool Catalog::hasEverNamedASite() const {
  const std::scoped_lock lock(mutex_);
  return !ids_.empty();
}

}  // namespace jloupe::agent
