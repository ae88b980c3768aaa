#include <zip.h>

#include "tool/code/on_demand/parts.h"

namespace jloupe::tool {
namespace {

class LibzipFile : public ZipFile {
 public:
  explicit LibzipFile(zip_t* archive) : archive_(archive, zip_discard) {}

  [[nodiscard]] std::uint64_t entryCount() const override {
    return static_cast<std::uint64_t>(zip_get_num_entries(archive_.get(), 0));
  }

  [[nodiscard]] std::string_view nameOf(std::uint64_t entry) const override {
    const char* name = zip_get_name(archive_.get(), entry, ZIP_FL_ENC_RAW);
    return name == nullptr ? "" : name;
  }

  std::optional<std::string> read(std::uint64_t entry, std::uint64_t most_bytes) override {
    zip_stat_t status;
    if (zip_stat_index(archive_.get(), entry, 0, &status) != 0 || status.size > most_bytes) {
      return std::nullopt;
    }
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(
        zip_fopen_index(archive_.get(), entry, 0), zip_fclose);
    std::string bytes(status.size, '\0');
    char beyond = 0;  // The checksum is compared on reading the end.
    if (!file || zip_fread(file.get(), bytes.data(), status.size) != std::ssize(bytes) ||
        zip_fread(file.get(), &beyond, 1) != 0) {
      return std::nullopt;
    }
    return bytes;
  }

 private:
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_;
};

}  // namespace

std::unique_ptr<ZipFile> openWithLibzip(const char* path) {
  zip_t* archive = zip_open(path, ZIP_RDONLY, nullptr);
  return archive == nullptr ? nullptr : std::make_unique<LibzipFile>(archive);
}

}  // namespace jloupe::tool
