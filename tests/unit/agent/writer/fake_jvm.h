#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "agent/writer/writer.h"

namespace jloupe::agent {

// A folder that is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] std::string operator/(const std::string& name) const { return path_ / name; }
  [[nodiscard]] std::vector<std::string> names() const;  // Sorted.

 private:
  std::filesystem::path path_;
};

std::string readFile(const std::string& path);
void writeFile(const std::string& path, const std::string& content);

// False if `condition` stays false for so long that the test would hang.
bool eventually(const std::function<bool()>& condition);

// Makes records as a walk would. Bytecodes 0 to 9 of each method are line 100, 10 to 19 line 101.
class Walk {
 public:
  explicit Walk(RecordTable& records) : records_(records) {}

  RecordId method(const std::string& holder, const std::string& name, bool has_lines = true,
                  const std::string& source_file = "");
  Frame interpreted(const std::string& name, int bytecode_index = 0);
  Frame compiled(const std::vector<Scope>& scopes, bool by_c1 = false);
  Frame stub(const std::string& name);

 private:
  RecordId allocate(std::size_t size);

  RecordTable& records_;
};

// Every compiled method consists of `nop`s, unless it is freed. There is no other generated code.
class FakeCode : public CodeSource {
 public:
  std::optional<CodePiece> codeletAt(Address /*pc*/) override { return std::nullopt; }
  std::optional<CodePiece> pieceOf(const StubRecord& /*stub*/) override { return std::nullopt; }
  std::optional<CodeCopy> copy(const CodePiece& /*piece*/) override { return std::nullopt; }
  std::optional<CodeCopy> copy(const CompiledCodeRecord& compiled) override {
    if (compiled.compile_id == freed_id) return std::nullopt;
    CodeCopy nops;
    nops.bytes.assign(compiled.code.end - compiled.code.begin, '\x90');
    return nops;
  }
  std::optional<CodeCopy> copyInlinedMethods(const CompiledCodeRecord& /*compiled*/) override {
    return std::nullopt;
  }

  std::int32_t freed_id = 0;
};

// Writes the events of the source `cpu`, which needs a JVM.
class FakeCpuEncoder : public SourceEncoder {
  void putSample(const ChunkOutput& out, const Sample& sample, const SampleConstants& ids) override;
  void putLoss(const ChunkOutput& out, std::string_view event, std::string_view cause,
               Loss loss) override;
};

// A real store, and a JVM that only answers. Thread N is "worker N", and thread 0 collects garbage.
class FakeJvm : public RecordedJvm {
 public:
  using Stack = std::function<std::vector<Frame>(Walk&)>;

  static constexpr EventId kCpu{0};
  static constexpr Address kPc = 0x7f00'1234'5678;

  // "{}" in the options stands for the folder.
  std::unique_ptr<Writer> open(std::string options, Descriptor given = {});
  std::unique_ptr<Writer> start(const std::string& options = "file={}/profile.jfr");

  void sample(const Stack& stack, int thread = 1, Nanos weight = std::chrono::milliseconds(10));
  void sample(const std::string& method);
  void sampleCode(std::int32_t compile_id, std::size_t size);
  Frame native(const void* function);

  const JvmFacts& facts() override;
  [[nodiscard]] MainSampling mainSampling() const override { return {.event = "cpu"}; }
  const Encoders& encoders() override { return given_encoders; }
  ThreadDescription describe(ThreadId thread) override;
  std::string nameOf(const StubRecord& stub) override { return stub.blob_name; }
  CodeSource& code() override { return given_code; }
  Usage takeUsage() override { return {readClock(CLOCK_PROCESS_CPUTIME_ID)}; }
  void withEndedThreads(const std::function<bool()>& drain) override { drain(); }
  void writerStarted() override { on_start(); }
  void recordingClosed() override {}
  void tick() override { ++ticks; }
  std::optional<Nanos> watchHeap() override { return on_watch(); }
  void tryToStopSignals() override { has_signals = false; }
  void stopSampling() override {
    on_stop();
    ++stops;
  }

  TemporaryFolder folder;
  Store store{std::size_t{16} << 20, std::size_t{8} << 20};
  LibraryTable libraries;
  Warnings warnings;
  JvmFacts given_facts{"Fake VM", "25+1", {"-Xmx1g"}, {}, "Main a", {{"a", "b"}}, 7};
  FakeCode given_code;
  FakeCpuEncoder cpu_encoder;
  Encoders given_encoders{.all = {&cpu_encoder}, .streams = {{"cpu", &cpu_encoder}}};
  std::function<void()> on_start = [] {};
  std::function<void()> on_stop = [] {};
  std::function<std::optional<Nanos>()> on_watch = [] { return std::nullopt; };
  std::atomic<bool> has_signals{true};
  std::atomic<int> facts_asked{0};
  std::atomic<int> ticks{0};
  std::atomic<int> stops{0};
};

}  // namespace jloupe::agent
