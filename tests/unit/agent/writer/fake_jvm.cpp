#include "unit/agent/writer/fake_jvm.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <sstream>
#include <thread>

#include "common/events/schema/sample_events.h"

namespace jloupe::agent {

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "jloupe-writer-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = std::filesystem::canonical(name);
}

TemporaryFolder::~TemporaryFolder() {
  std::filesystem::remove_all(path_);
}

std::vector<std::string> TemporaryFolder::names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_)) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return names;
}

std::string readFile(const std::string& path) {
  const std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  return (std::ostringstream() << file.rdbuf()).str();
}

void writeFile(const std::string& path, const std::string& content) {
  std::ofstream(path) << content;
}

bool eventually(const std::function<bool()>& condition) {
  const Nanos deadline = monotonicNow() + std::chrono::seconds(60);
  while (!condition()) {
    if (monotonicNow() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

RecordId Walk::allocate(std::size_t size) {
  const RecordId id = records_.allocate(size);
  if (id == RecordId::None) throw std::runtime_error("the store is full");
  return id;
}

RecordId Walk::method(const std::string& holder, const std::string& name, bool has_lines,
                      const std::string& source_file) {
  const RecordKey key(RecordKey::Space::Method, std::hash<std::string>()(holder + name) >> 4);
  if (const RecordId known = records_.find(key); known != RecordId::None) return known;
  constexpr std::array<LineStart, 2> kLines{{{0, 100}, {10, 101}}};
  const std::string signature = "(I)V";
  const std::string text = holder + name + signature + source_file;
  const RecordId id = allocate(sizeof(MethodRecord) + sizeof(kLines) + text.size());
  auto& record = records_.at<MethodRecord>(id);
  record.line_count = has_lines ? kLines.size() : 0;
  record.modifiers = 9;
  record.class_length = holder.size();
  record.name_length = name.size();
  record.signature_length = signature.size();
  record.source_file_length = source_file.size();
  LineStart* end =
      std::copy_n(kLines.begin(), record.line_count, reinterpret_cast<LineStart*>(&record + 1));
  std::ranges::copy(text, reinterpret_cast<char*>(end));
  records_.publish(key, id);
  return id;
}

Frame Walk::interpreted(const std::string& name, int bytecode_index) {
  return Frame::interpreted(method("a/App", name), bytecode_index);
}

Frame Walk::compiled(const std::vector<Scope>& scopes, bool by_c1) {
  const RecordId id = allocate(sizeof(CompiledLocation) + scopes.size() * sizeof(Scope));
  auto& location = records_.at<CompiledLocation>(id);
  location.scope_count = scopes.size();
  location.by_c1 = by_c1;
  std::ranges::copy(scopes, reinterpret_cast<Scope*>(&location + 1));
  return Frame::compiled(id);
}

Frame Walk::stub(const std::string& name) {
  const RecordId id = allocate(sizeof(StubRecord));
  name.copy(records_.at<StubRecord>(id).blob_name, StubRecord::kNameCapacity - 1);
  return Frame::stub(id);
}

void FakeCpuEncoder::putSample(const ChunkOutput& out, const Sample& sample,
                               const SampleConstants& ids) {
  schema::write(out.events, schema::ExecutionSample{.start_time = ids.time,
                                                    .thread = ids.thread,
                                                    .stack = ids.stack,
                                                    .state = jfr::kCpuSampleState});
  putSampleDetail(out, sample, ids);
}

void FakeCpuEncoder::putLoss(const ChunkOutput& out, std::string_view /*event*/,
                             std::string_view cause, Loss loss) {
  schema::write(out.events, schema::LostSamples{.start_time = out.now(),
                                                .cause = cause,
                                                .samples = loss.samples,
                                                .weight = Nanos(loss.weight)});
}

std::unique_ptr<Writer> FakeJvm::open(std::string options, Descriptor given) {
  for (std::size_t at = 0; (at = options.find("{}/")) != std::string::npos;) {
    options.replace(at, 3, folder / "");
  }
  return std::make_unique<Writer>(parseAgentOptions(options), std::move(given), store, libraries,
                                  warnings, *this);
}

std::unique_ptr<Writer> FakeJvm::start(const std::string& options) {
  std::unique_ptr<Writer> writer = open(options);
  writer->start();
  return writer;
}

void FakeJvm::sample(const Stack& stack, int thread, Nanos weight) {
  const Store::Lease lease(store);
  Walk walk(lease.records());
  lease.add({monotonicNow(), weight.count(), static_cast<ThreadId>(thread), kPc}, stack(walk));
}

void FakeJvm::sample(const std::string& method) {
  sample([&](Walk& walk) { return std::vector{walk.interpreted(method)}; });
}

void FakeJvm::sampleCode(std::int32_t compile_id, std::size_t size) {
  const Store::Lease lease(store);
  Walk walk(lease.records());
  CompiledCodeRecord code{};
  code.code = {kPc, kPc + size};
  code.compile_id = compile_id;
  code.method = walk.method("a/App", "compiled");
  code.compiler = Compiler::C2;
  const RecordKey key(RecordKey::Space::Compilation, compile_id);
  lease.add({monotonicNow(), 1, ThreadId{1}, kPc, lease.records().add(key, code)},
            std::vector{walk.compiled({{code.method, 0}})});
}

Frame FakeJvm::native(const void* function) {
  const Library& library = *libraries.find(addressOf(function));
  return Frame::native(static_cast<std::uint16_t>(library.id), addressOf(function) - library.bias);
}

const JvmFacts& FakeJvm::facts() {
  ++facts_asked;
  return given_facts;
}

ThreadDescription FakeJvm::describe(ThreadId thread) {
  const auto number = static_cast<int>(thread);
  if (number == 0) return {1000, "GC Thread#0", 0, ThreadRole::Gc};
  return {1000 + number, "worker " + std::to_string(number), number, ThreadRole::Application};
}

}  // namespace jloupe::agent
