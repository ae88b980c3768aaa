#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cctype>
#include <filesystem>
#include <fstream>
#include <regex>
#include <set>

namespace jloupe::tool {
namespace {

namespace fs = std::filesystem;

// As GitHub makes them.
std::set<std::string> anchorsOf(const fs::path& page) {
  std::set<std::string> anchors;
  std::ifstream text(page);
  for (std::string line; std::getline(text, line);) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const unsigned char c : line.substr(line.find(' ') + 1)) {
      if (std::isalnum(c) != 0 || c == '-' || c == '_')
        anchor += static_cast<char>(std::tolower(c));
      if (c == ' ') anchor += '-';
    }
    anchors.insert(anchor);
  }
  return anchors;
}

TEST(Manual, EveryLinkLeadsToAFileAndItsHeading) {
  const fs::path root = JLOUPE_PACKAGING "/..";
  std::vector<fs::path> pages{root / "README.md", root / "CHANGELOG.md", root / "ARCHITECTURE.md"};
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(root / "docs")) {
    if (file.path().extension() == ".md") pages.push_back(file.path());
  }
  const std::regex link(R"(\]\(([^):# ]*)#?([^): ]*)\))");
  int links = 0;
  for (const fs::path& page : pages) {
    std::ifstream text(page);
    for (std::string line; std::getline(text, line);) {
      for (auto found = std::sregex_iterator(line.begin(), line.end(), link);
           found != std::sregex_iterator(); ++found, ++links) {
        const fs::path target = found->length(1) == 0 ? page : page.parent_path() / found->str(1);
        EXPECT_TRUE(fs::exists(target) &&
                    (found->length(2) == 0 || anchorsOf(target).contains(found->str(2))))
            << found->str() << " in " << page;
      }
    }
  }
  EXPECT_GT(links, 100);
}

}  // namespace
}  // namespace jloupe::tool
