#include "common/jfr/chunk.h"

namespace jloupe::jfr {

std::string encode(const ChunkHeader& header) {
  constexpr std::uint64_t kVersion = 2 << 16;
  // The first of the four bytes is the state. It is 0, finished, because the JDK waits for a chunk
  // in any other state.
  constexpr std::uint64_t kCompressedIntegers = 1;

  std::string bytes{'F', 'L', 'R', '\0'};
  const auto put = [&](std::uint64_t value, int width = 8) {
    while (width-- > 0) bytes += static_cast<char>(value >> 8 * width);
  };
  put(kVersion, 4);
  put(header.size);
  put(header.last_checkpoint);
  put(ChunkHeader::kSize);
  put(header.start_since_epoch.count());
  put(header.duration.count());
  put(header.start.count());
  put(Ticks::period::den);
  put(kCompressedIntegers, 4);
  return bytes;
}

void Checkpoint::addPool(TypeId type, std::size_t count, Encoded constants) {
  if (count == 0) return;
  pools_.put(type, count, constants);
  ++pool_count_;
}

void Checkpoint::addFixedPools() {
  using enum FrameType;
  Encoder constants;
  // Without Kernel, jfrconv takes Native frames for Java methods.
  constants.put(Interpreted, "Interpreted", Compiled, "JIT compiled", Inlined, "Inlined", Native,
                "Native", Cpp, "C++", Kernel, "Kernel", C1, "C1 compiled");
  addPool(TypeId::FrameType, static_cast<std::size_t>(C1) + 1, {constants.bytes()});
  // `jfrconv --cpu` keeps only samples in this state.
  constants.clear().put(kCpuSampleState, "STATE_DEFAULT");
  for (const ThreadStateRow& row : kThreadStates)
    constants.put(constantOf(row.state), row.jfr_name);
  addPool(TypeId::ThreadState, 1 + kThreadStates.size(), {constants.bytes()});
}

void Checkpoint::writeTo(Encoder& out, Ticks time, std::int64_t to_previous) const {
  constexpr std::uint8_t kNoFlags = 0;
  const std::size_t begin = out.beginEvent(TypeId::Checkpoint);
  out.put(time, Ticks(), to_previous, kNoFlags, pool_count_, Encoded{pools_.bytes()});
  out.endEvent(begin);
}

}  // namespace jloupe::jfr
