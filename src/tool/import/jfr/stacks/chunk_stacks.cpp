#include "tool/import/jfr/stacks/chunk_stacks.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "tool/import/jfr/stacks/method_name.h"

namespace jloupe::tool::jfr_import {
namespace {

struct FrameTypeRow {
  std::string_view description;
  FrameKind kind;
};

constexpr auto kFrameTypes = std::to_array<FrameTypeRow>({
    {"Interpreted", FrameKind::Interpreted},
    {"JIT compiled", FrameKind::Compiled},
    {"C1 compiled", FrameKind::C1},
    {"Inlined", FrameKind::Inlined},
    {"Native", FrameKind::Native},
    {"C++", FrameKind::Native},
    {"Kernel", FrameKind::Kernel},
});

// async-profiler ends a failed walk in a frame of one of these names.
bool isAsyncProfilerError(std::string_view name) {
  constexpr auto kPrefixes = std::to_array<std::string_view>(
      {"break_", "unknown_", "not_walkable_", "no_Java_frame", "GC_active", "storage_overflow"});
  constexpr auto kNames =
      std::to_array<std::string_view>({"deoptimization", "safepoint", "skipped", "thread_exit"});
  return std::ranges::any_of(kPrefixes, [&](auto prefix) { return name.starts_with(prefix); }) ||
         std::ranges::count(kNames, name) > 0;
}

// For a frame that is not Java's, the class is its library.
FrameKind nativeKind(Recorder recorder, std::string_view library, std::string_view name) {
  if (library.starts_with("libjvm.")) return FrameKind::Jvm;
  if (library == "(stub)") return FrameKind::Stub;
  if (library == "(unknown)") return FrameKind::Unknown;
  if (!library.empty()) return FrameKind::Native;
  const bool is_mark =
      recorder == Recorder::Jloupe ? name.starts_with('[') : isAsyncProfilerError(name);
  return is_mark ? FrameKind::Mark : FrameKind::Native;
}

// To the JDK, a native frame is a Java method that is declared native.
bool isNativeCode(Recorder recorder, FrameKind kind) {
  return recorder != Recorder::Jdk && (kind == FrameKind::Native || kind == FrameKind::Kernel);
}

FrameKind kindOf(std::string_view description) {
  const auto* row = std::ranges::find(kFrameTypes, description, &FrameTypeRow::description);
  return row == kFrameTypes.end() ? FrameKind::Compiled : row->kind;
}

// Null unless the type has such a field.
const Type* typeOfField(const Type& type, std::string_view name, Encoding encoding, bool is_array) {
  const std::size_t index = type.indexOf(name);
  if (index == type.fields.size()) return nullptr;
  const Field& field = type.fields[index];
  return field.encoding == encoding && field.is_array == is_array ? field.type : nullptr;
}

// The numbers of the frames. In the pool's order, one method's names lie just after the last one's.
std::vector<std::uint32_t> inOrderOfMethods(std::span<const FrameFields> frames,
                                            const Constants::Pool& methods) {
  const auto missing = static_cast<std::uint32_t>(methods.values.size());
  std::vector<std::uint32_t> positions(frames.size());
  std::ranges::transform(frames, positions.begin(), [&](const FrameFields& frame) {
    return std::min(methods.positions.find(frame.method), missing);
  });
  std::vector<std::uint32_t> starts(missing + 2);
  for (const std::uint32_t position : positions) ++starts[position + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> order(frames.size());
  for (std::uint32_t number = 0; number < order.size(); ++number) {
    order[starts[positions[number]]++] = number;
  }
  return order;
}

}  // namespace

ChunkStacks::ChunkStacks(const Chunk& chunk, const Constants& constants, Recorder recorder,
                         Naming naming) {
  const Type* trace_type = chunk.metadata->find(kStackTraceType);
  const Type* frame_type =
      trace_type == nullptr ? nullptr : typeOfField(*trace_type, "frames", Encoding::Struct, true);
  if (frame_type == nullptr) return;
  FrameCache cache(*frame_type, naming.needs.lines);
  scanTraces(chunk, *trace_type, constants, cache);
  nameFrames(cache.frames(), *frame_type, constants, recorder, naming);
}

void ChunkStacks::scanTraces(const Chunk& chunk, const Type& type, const Constants& constants,
                             FrameCache& cache) {
  // Just `truncated` and `frames`, as in every known recorder.
  const bool is_plain = type.fields.size() == 2 && type.indexOf("truncated") == 0 &&
                        type.fields[0].encoding == Encoding::Byte && !type.fields[0].is_array;
  constexpr std::size_t kShortestUsualFrame = 4;
  numbers_.reserve(chunk.bytes.size() / kShortestUsualFrame);
  for (const std::string_view encoded : constants.pool(&type).values) {
    try {
      // The index has checked where the trace ends. The cache reads ahead, and so gets the rest.
      Cursor cursor({encoded.data(), chunk.bytes.data() + chunk.bytes.size()});
      bool is_truncated = false;
      if (is_plain) {  // A record would pass over all the frames once more.
        is_truncated = cursor.byte() != 0;
      } else {
        const Record trace(type, cursor);
        is_truncated = trace.number("truncated") != 0;
        cursor = Cursor(trace.bytes("frames"));
      }
      cache.read(cursor, numbers_);
      roots_.push_back(is_truncated ? Root::Truncated : Root::Whole);
    } catch (const Malformed&) {
      numbers_.resize(trace_ends_.back());
      roots_.push_back(Root::Unreadable);
    }
    trace_ends_.push_back(static_cast<std::uint32_t>(numbers_.size()));
  }
}

void ChunkStacks::nameFrames(std::span<const FrameFields> fields, const Type& type,
                             const Constants& constants, Recorder recorder, Naming naming) {
  const Type* method_pool = typeOfField(type, "method", Encoding::Key, false);
  const Type* kind_pool = typeOfField(type, "type", Encoding::Key, false);
  MethodNamer namer(constants, naming);
  absl::flat_hash_map<std::uint64_t, FrameKind> kinds;
  std::optional<std::pair<std::uint64_t, bool>> last_method;  // Its key, and whether it is native.
  FrameKind native_kind = FrameKind::Native;                  // Of that method.
  const auto nameFrame = [&](const FrameFields& frame) -> NamedFrame {
    if (!kinds.contains(frame.type)) {
      kinds.emplace(frame.type, kindOf(constants.text(kind_pool, frame.type)));
    }
    FrameKind kind = kinds[frame.type];
    const bool is_native = isNativeCode(recorder, kind);
    if (const std::pair method(frame.method, is_native); method != last_method) {
      const auto [holder, name] =
          namer.nameOf(constants.find(method_pool, frame.method), !is_native);
      last_method = method;
      native_kind = is_native ? nativeKind(recorder, holder, name) : FrameKind::Native;
      name_ends_.push_back(names_.append(name).size());
    }
    if (kind == FrameKind::Native) kind = native_kind;
    return {.method = static_cast<std::uint32_t>(methodCount() - 1),
            .line = frame.line > 0 ? frame.line : kNoLine,
            .kind = kind,
            .is_native_code = kind == FrameKind::Jvm || isNativeCode(recorder, kind),
            .is_readable = true};
  };
  frames_.resize(fields.size());
  for (const std::uint32_t number : inOrderOfMethods(fields, constants.pool(method_pool))) {
    try {
      frames_[number] = nameFrame(fields[number]);
    } catch (const Malformed&) {
      continue;  // The frame stays unreadable.
    }
  }
}

ChunkStacks::Trace ChunkStacks::trace(std::size_t position) const {
  if (position >= roots_.size()) return {.frames = {}, .root = Root::Unreadable};
  return {std::span(numbers_).first(trace_ends_[position + 1]).subspan(trace_ends_[position]),
          roots_[position]};
}

std::string_view ChunkStacks::nameOf(std::uint32_t method) const {
  return std::string_view(names_).substr(0, name_ends_[method + 1]).substr(name_ends_[method]);
}

}  // namespace jloupe::tool::jfr_import
