#include <link.h>
#include <sys/auxv.h>

#include <atomic>
#include <barrier>
#include <deque>
#include <fstream>
#include <thread>

#include "agent/native/symbols.h"
#include "agent/native/unwind_rule.h"
#include "support.h"

namespace jloupe::agent {
namespace {

struct CodeSegment {
  AddressRange range;
  Address bias;
};

std::vector<CodeSegment> codeAccordingToLoader() {
  std::vector<CodeSegment> segments;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t, void* out) {
        for (const Elf64_Phdr& header : std::span(info->dlpi_phdr, info->dlpi_phnum)) {
          if (header.p_type != PT_LOAD || (header.p_flags & PF_X) == 0) continue;
          const Address begin = info->dlpi_addr + header.p_vaddr;
          static_cast<std::vector<CodeSegment>*>(out)->push_back(
              {{begin, begin + header.p_memsz}, info->dlpi_addr});
        }
        return 0;
      },
      &segments);
  return segments;
}

using Libraries = NativeTest;

TEST_F(Libraries, EveryCodeSegmentThatTheLoaderKnowsIsFoundToTheByte) {
  const Loaded late(fixture("red"));
  const Loaded linked_for_an_address(fixture("fixed"));
  const std::vector<CodeSegment> segments = codeAccordingToLoader();
  ASSERT_GE(segments.size(), 6);
  for (const auto& [range, bias] : segments) {
    const Library& library = libraryAt(range.end - 1);
    SCOPED_TRACE(library.path);
    EXPECT_EQ(library.bias, bias);
    EXPECT_EQ(table.find(range.begin), &library);
    EXPECT_EQ(&table.at(library.id), &library);
    EXPECT_EQ(table.find(range.begin - 1), nullptr);
    EXPECT_EQ(table.find(range.end), nullptr);
  }
}

TEST_F(Libraries, TheExecutableTheLoaderAndTheVdsoHaveTheirNames) {
  EXPECT_EQ(executable().path, std::filesystem::canonical("/proc/self/exe").string());
  EXPECT_EQ(libraryFileName(libraryAt(_r_debug.r_brk)), "ld-linux-x86-64.so.2");
  EXPECT_EQ(libraryFileName(libraryAt(getauxval(AT_SYSINFO_EHDR))), "linux-vdso.so.1");
}

TEST_F(Libraries, AnExecutableThatIsNotPieIsFoundHoweverItIsStarted) {
  const std::string program = std::filesystem::canonical(FIXTURES "/not_pie");
  const std::vector expected{program + " landmark"};
  EXPECT_EQ(outputOf({program}), expected);
  EXPECT_EQ(outputOf({std::string(libraryAt(_r_debug.r_brk).path), program}), expected);
}

TEST_F(Libraries, ALibraryWhoseSegmentTableWasMovedToTheEndOfItsFileIsFound) {
  const std::string path = copyOf("red", "libmoved.so");
  {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    Elf64_Ehdr header{};
    file.read(reinterpret_cast<char*>(&header), sizeof header);
    std::string table_bytes(header.e_phnum * sizeof(Elf64_Phdr), '\0');
    file.read(table_bytes.data(), std::ssize(table_bytes));
    header.e_phoff = 1 << 20;
    file.seekp(0).write(reinterpret_cast<const char*>(&header), sizeof header);
    file.seekp(1 << 20) << table_bytes;
  }
  const Loaded moved(path);
  EXPECT_EQ(nameAt(moved["red"]), "red");
}

TEST_F(Libraries, OtherAddressesBelongToNoLibrary) {
  const std::vector<int> heap(4);
  for (const Address address :
       {Address{0}, Address{4096}, ~Address{0}, addressOf(&heap), addressOf(heap.data())}) {
    EXPECT_EQ(table.find(address), nullptr) << address;
  }
}

TEST_F(Libraries, AnUnloadedLibraryIsNotFoundButKeepsItsEntry) {
  Address pc = 0;
  LibraryId id{};
  {
    const Loaded red(fixture("red"));
    pc = red["red"];
    id = libraryAt(pc).id;
  }
  EXPECT_EQ(table.find(pc), nullptr);
  EXPECT_EQ(table.at(id).path, fixture("red"));
}

class Reloading : public NativeTest {
 protected:
  // Loads two libraries in turn, until the second lands where the first was.
  void expectNewEntry(const std::string& first, const std::string& first_file,
                      const std::string& second, const std::string& second_file) {
    for (int attempt = 0; attempt < 20; ++attempt) {
      const Library* before = &libraryAt(Loaded(copyOf(first, first_file))[first]);
      const Loaded loaded(copyOf(second, second_file));
      const Library& after = libraryAt(loaded[second]);
      if (after.bias != before->bias) continue;
      EXPECT_NE(after.id, before->id);
      EXPECT_EQ(libraryFileName(after), second_file);
      return;
    }
    FAIL() << "the address was never reused";
  }
};

TEST_F(Reloading, AnotherBuildAtTheSamePathAndAddressIsAnotherLibrary) {
  expectNewEntry("red", "a.so", "sky", "a.so");
}

TEST_F(Reloading, SoItIsWithoutABuildId) {
  expectNewEntry("red_without_id", "a.so", "sky_without_id", "a.so");
}

TEST_F(Reloading, TheSameBuildFromAnotherPathIsAnotherLibrary) {
  expectNewEntry("red", "a.so", "red", "b.so");
}

TEST_F(Reloading, LoadingOneLibraryOverAndOverDoesNotFillTheTable) {
  LibraryTable small(16);
  for (int i = 0; i < 100; ++i) ASSERT_NE(small.find(Loaded(fixture("red"))["red"]), nullptr) << i;
}

TEST_F(Reloading, AFullTableFindsNothingNewAndKeepsWhatItHas) {
  LibraryTable small(16);
  const Loaded kept(fixture("sky"));
  const Library* known = small.find(kept["sky"]);
  ASSERT_NE(known, nullptr);
  int found = 0;
  for (int i = 0; i < 20; ++i) {
    if (small.find(Loaded(copyOf("red", std::to_string(i)))["red"]) != nullptr) ++found;
  }
  EXPECT_EQ(found, 16 - static_cast<int>(known->id) - 1);
  EXPECT_EQ(small.find(kept["sky"]), known);
}

TEST_F(Libraries, ThreadsThatMeetALibraryTogetherGetOneEntry) {
  constexpr int kThreads = 4;
  std::deque<Loaded> libraries;
  std::vector<Address> pcs(200);
  for (std::size_t i = 0; i < pcs.size(); ++i) {
    pcs[i] = libraries.emplace_back(copyOf("red", std::to_string(i)))["red"];
  }
  std::array<std::vector<const Library*>, kThreads> found;
  std::barrier together(kThreads);
  {
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (auto& mine : found) {
      threads.emplace_back([&] {
        for (const Address pc : pcs) {
          together.arrive_and_wait();
          mine.push_back(table.find(pc));
        }
      });
    }
  }
  for (const auto& theirs : found) EXPECT_EQ(theirs, found[0]);
  for (std::size_t i = 0; i < pcs.size(); ++i) {
    ASSERT_NE(found[0][i], nullptr);
    EXPECT_EQ(libraryFileName(*found[0][i]), std::to_string(i));
  }
}

TEST_F(Libraries, LookUpsDuringLoadingAndUnloadingGiveALibraryThatWasThereOrNone) {
  const std::array<std::string, 2> names{"red", "sky"};
  std::atomic<Address> pc{0};
  std::atomic<int> hits{0};
  const std::jthread sampler([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      const Address at = pc;
      const Library* library = table.find(at);
      if (library == nullptr) continue;
      ASSERT_TRUE(library->path == fixture("red") || library->path == fixture("sky"))
          << library->path;
      findUnwindRule(*library, at);
      ++hits;
    }
  });
  for (int i = 0; i < 2000 || (hits == 0 && !HasFailure()); ++i) {
    const std::string& name = names[i % 2];
    const Loaded loaded(fixture(name));
    pc = loaded[name];
    ASSERT_EQ(libraryAt(pc).path, fixture(name));
  }
}

}  // namespace
}  // namespace jloupe::agent
