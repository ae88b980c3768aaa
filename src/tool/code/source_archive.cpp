#include <unordered_map>

#include "tool/code/on_demand.h"
#include "tool/code/source_places.h"
#include "tool/code/source_text.h"

namespace jloupe::tool {
namespace {

class SourceArchive : public SourcePlace {
 public:
  SourceArchive(std::unique_ptr<ZipFile> archive, std::string path)
      : archive_(std::move(archive)), path_(std::move(path)) {
    for (std::uint64_t index = 0; index < archive_->entryCount(); ++index) {
      const std::string_view name = archive_->nameOf(index);
      entries_.emplace(name.substr(name.rfind('/') + 1), index);
    }
  }

  // The package's folders may be under another, such as a module's.
  std::vector<SourceFile> find(const SourceName& name) override {
    std::vector<SourceFile> files;
    const std::string path = name.path();
    for (auto [entry, end] = entries_.equal_range(name.file); entry != end; ++entry) {
      const std::string_view candidate = archive_->nameOf(entry->second);
      if (name.file.ends_with(".java") && !candidate.ends_with(path) && candidate != name.file) {
        continue;
      }
      std::optional<SourceFile> file = read(entry->second);
      if (!file) continue;
      if (candidate == path && !name.package.empty()) return {std::move(*file)};
      if (declaresPackageOf(*file, name)) files.push_back(std::move(*file));
    }
    return files;
  }

 private:
  std::optional<SourceFile> read(std::uint64_t index) {
    const std::optional<std::string> bytes = archive_->read(index, kLargestSourceFile);
    if (!bytes) return std::nullopt;
    return SourceFile{.name = std::string(archive_->nameOf(index)),
                      .place = path_,
                      .lines = splitSourceLines(*bytes),
                      .modified = std::nullopt};
  }

  std::unique_ptr<ZipFile> archive_;
  std::string path_;
  std::unordered_multimap<std::string_view, std::uint64_t> entries_;  // By file name.
};

// The JDK's build writes its version into one source file, as the first text after this name.
std::string runtimeVersionIn(const SourceFile& file) {
  bool named = false;
  for (const std::string& line : file.lines) {
    named = named || line.find("String java_runtime_version") != std::string::npos;
    const std::size_t quote = line.find('"');
    if (named && quote != std::string::npos) {
      return line.substr(quote + 1, line.rfind('"') - quote - 1);
    }
  }
  return "";
}

bool isSourceOf(SourcePlace& source, std::string_view jvm_version) {
  for (const SourceName& name : {SourceName{{"java", "lang"}, "VersionProps.java"},
                                 SourceName{{"sun", "misc"}, "Version.java"}}) {
    for (const SourceFile& file : source.find(name)) {
      return jvm_version.find("(" + runtimeVersionIn(file) + ")") != std::string_view::npos;
    }
  }
  return false;
}

}  // namespace

std::unique_ptr<SourcePlace> openSourceArchive(const std::filesystem::path& file) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error) || onDemand() == nullptr) return nullptr;
  auto archive = onDemand()->open_zip(file.c_str());
  return archive ? std::make_unique<SourceArchive>(std::move(archive), file) : nullptr;
}

std::unique_ptr<SourcePlace> openJdkSource(const std::filesystem::path& home,
                                           std::string_view jvm_version) {
  // JDK 8 has it at the top, and its java.home is the folder "jre".
  for (const char* name : {"lib/src.zip", "src.zip", "../src.zip"}) {
    auto source = openSourceArchive((home / name).lexically_normal());
    if (source && isSourceOf(*source, jvm_version)) return source;
  }
  return nullptr;
}

}  // namespace jloupe::tool
