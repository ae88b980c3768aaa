#include "common/options/async_profiler_words.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace jloupe {
namespace {

enum class WordFate : std::uint8_t {
  Dropped,  // It tunes how async-profiler works, or asks for what jloupe always does.
  Noted,    // The samples are the same, but something else is missing.
  Window,   // It limits sampling to a window. With `nostop` it only marks the window.
  Refused,
};

struct ForeignWord {
  std::string_view word;
  WordFate fate;
  std::string_view advice{};
};

constexpr std::string_view kInsteadOfWindow =
    "Call start and stop of the Java API around that code";

constexpr auto kForeignWords = std::to_array<ForeignWord>({
    {"dot", WordFate::Dropped},
    {"norm", WordFate::Dropped},
    {"fdtransfer", WordFate::Dropped},
    {"libpath", WordFate::Dropped},
    {"mcache", WordFate::Dropped},
    {"memlimit", WordFate::Dropped},
    {"nobatch", WordFate::Dropped},
    {"nostop", WordFate::Dropped},
    {"tlab", WordFate::Dropped},
    // Of older releases. JMH still sends some.
    {"allkernel", WordFate::Dropped},
    {"framebuf", WordFate::Dropped},
    {"height", WordFate::Dropped},
    {"safemode", WordFate::Dropped},
    {"summary", WordFate::Dropped},
    {"width", WordFate::Dropped},

    {"features", WordFate::Noted,
     "Stacks get no frames for it. `jloupe annotate` shows instructions and their addresses"},
    {"ratelimit", WordFate::Noted, "jloupe has a limit of its own, which keeps the totals right"},
    {"record-cpu", WordFate::Noted, "Samples do not say which CPU they were taken on"},
    {"sched", WordFate::Noted, "Stacks do not start with the scheduling policy"},
    {"server", WordFate::Noted, "jloupe opens no port. Use `jloupe start`, `dump` and `stop`"},

    {"begin", WordFate::Window, kInsteadOfWindow},
    {"end", WordFate::Window, kInsteadOfWindow},

    {"proc", WordFate::Refused, "Leave it out. `jloupe ps` shows the machine's other JVMs"},
    {"target-cpu", WordFate::Refused, "Leave it out, or choose threads with thread=GLOB"},
});

struct Respelling {
  std::string_view theirs;
  std::string_view ours;  // Empty if it is what jloupe does unasked.
};

constexpr auto kRespellings = std::to_array<Respelling>({
    {"alloc=0", "alloc"},
    {"wall=0", "wall"},
    {"timeout=0", ""},
    {"loop=0", ""},
    {"chunksize=0", ""},
    {"chunktime=0", ""},
    {"clock=tsc", ""},  // It is the source of timestamps there.
    {"clock=monotonic", ""},
    {"target-cpu=-1", ""},
    {"log=", ""},
    {"title=", ""},
    {"filter=", "filter"},
    {"meminfo", "metrics"},
    {"event=branch-instructions", "event=branches"},
    {"nativemem=0", "nativemem"},
});

const ForeignWord* findForeignWord(std::string_view word) {
  const auto* row = std::ranges::find(kForeignWords, word, &ForeignWord::word);
  return row == kForeignWords.end() ? nullptr : row;
}

void respell(OptionItem& item) {
  const auto* row = std::ranges::find(kRespellings, item.text, &Respelling::theirs);
  if (row != kRespellings.end()) item.text = row->ours;
  if (item.word() == "jfropts") item.text = "jfr";
  // After the slash comes a second signal, or the depth to which stacks that are too deep are cut.
  if (item.word() == "signal" || item.word() == "jstackdepth") {
    item.text.resize(std::min(item.text.size(), item.text.find('/')));
  }
}

// The manual writes a list of thread ids as 120-127,132, and commas also part the options.
void rejoinThreadIds(std::vector<OptionItem>& items) {
  for (std::size_t i = 1; i < items.size(); ++i) {
    const bool is_ids = items[i].text.find_first_not_of("0123456789-") == std::string::npos;
    if (is_ids && items[i - 1].text.starts_with("filter=")) items[i].text.insert(0, "filter=");
  }
}

// `event=` takes the place of cpu.
void spellOutAll(std::vector<OptionItem>& items, std::vector<std::string>& notes) {
  if (std::erase_if(items, [](auto& item) { return item.text == "all"; }) == 0) return;
  if (std::ranges::count(items, "event", &OptionItem::word) == 0) items.push_back({"cpu", "all"});
  for (const char* event : {"wall", "alloc", "live", "lock", "nativemem", "nativelock"}) {
    items.insert(items.begin(), {.text = event, .typed = "all"});
  }
  notes.emplace_back(
      "async-profiler's \"all\" goes without \"proc\". `jloupe ps` lists the machine's JVMs.");
}

}  // namespace

bool isWordOfAsyncProfiler(std::string_view word) {
  return findForeignWord(word) != nullptr || word == "jfropts" || word == "all";
}

std::vector<std::string> translateAsyncProfilerWords(std::vector<OptionItem>& items) {
  const bool samples_outside_window = std::ranges::count(items, "nostop", &OptionItem::word) > 0;
  rejoinThreadIds(items);
  std::vector<std::string> notes;
  spellOutAll(items, notes);
  for (OptionItem& item : items) {
    respell(item);
    if (item.text == "ttsp" && samples_outside_window) item.text += "=nostop";
    const ForeignWord* row = findForeignWord(item.word());
    if (row == nullptr) continue;
    const std::string name = "async-profiler's \"" + std::string(row->word) + "\"";
    if (row->fate == WordFate::Window && samples_outside_window) {
      notes.push_back(name + " has no effect. The recording does not mark the window.");
    } else if (row->fate == WordFate::Noted) {
      notes.push_back(name + " has no effect. " + std::string(row->advice) + ".");
    } else if (row->fate != WordFate::Dropped) {
      throw OptionError("jloupe does not have " + name + ". " + std::string(row->advice));
    }
    item.text.clear();
  }
  std::erase_if(items, [](const OptionItem& item) { return item.text.empty(); });
  return notes;
}

}  // namespace jloupe
