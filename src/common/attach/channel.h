#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// How the tool commands an agent. HotSpot's attach mechanism carries only a short string in and a
// number out. So the tool listens on a SOCK_SEQPACKET socket, and loads the agent with `@PATH` as
// its options. The agent connects, takes one request, sends one reply and hangs up.
//
// A JVM keeps the first agent that it loaded, so every release must understand these fields.

namespace jloupe::channel {

constexpr char kSocketPrefix = '@';

// A request's fields. `start` may come with the descriptor of the file to record to.
constexpr std::string_view kOptions = "options";  // As for -agentpath.

// In requests and replies.
constexpr std::string_view kPath = "path";  // The file's name for users. The agent only keeps it.
constexpr std::string_view kRecording =
    "recording";  // Its number. A request for another is `idle`.

// A reply's fields. Those of the recording are there whenever one is meant.
constexpr std::string_view kResult = "result";
constexpr std::string_view kMessage = "message";  // Why the result is `failed`.
constexpr std::string_view kOutput = "output";    // Of a format with no file, `list` and the like.
constexpr std::string_view kFinished = "finished";  // 1 once it has ended, else 0.
constexpr std::string_view kSamples = "samples";
constexpr std::string_view kElapsed = "elapsed";    // Nanoseconds.
constexpr std::string_view kInterval = "interval";  // Nanoseconds.
constexpr std::string_view kClock = "clock";
constexpr std::string_view kCompileId = "compile-id";  // The newest. In reply to `recompile`.
constexpr std::string_view kWarning = "warning";       // Any number of times.
constexpr std::string_view kProblem = "problem";       // While the file cannot be written.
constexpr std::string_view kCalls = "calls";           // Is there if the recording has exact calls.
constexpr std::string_view kUnwritten = "unwritten";   // Why a conversion of the recording failed.

// The results.
constexpr std::string_view kDone = "done";
constexpr std::string_view kBusy = "busy";  // `start` while a recording runs.
constexpr std::string_view kIdle = "idle";  // Another action while there is none.
constexpr std::string_view kFailed = "failed";

class Message {
 public:
  Message& add(std::string_view key, std::string_view value);
  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  [[nodiscard]] std::vector<std::string> findAll(std::string_view key) const;

  // False, with errno set, on failure. `descriptor` is -1 for none.
  [[nodiscard]] bool send(int socket, int descriptor = -1) const;

  // Nothing if the peer has hung up. A descriptor is taken only if `descriptor` is given.
  static std::optional<Message> receive(int socket, int* descriptor = nullptr);

 private:
  std::vector<std::pair<std::string, std::string>> fields_;
};

}  // namespace jloupe::channel
