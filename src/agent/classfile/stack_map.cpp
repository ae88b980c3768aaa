#include "agent/classfile/stack_map.h"

namespace jloupe::agent::classfile {
namespace {

using Type = VerificationType;

// The first kind of frame of each form. Between the last two lie those that add locals.
constexpr std::uint8_t kSameWithOneWord = 64;
constexpr std::uint8_t kReservedKinds = 128;
constexpr std::uint8_t kSameWithOneWordFar = 247;
constexpr std::uint8_t kSameFar = 251;  // The kinds below it drop locals.
constexpr std::uint8_t kFullFrame = 255;

Type typeOfParameter(std::string_view descriptor, ConstantPool& pool) {
  switch (descriptor.front()) {
    case 'F': return {Type::kFloat};
    case 'D': return {Type::kDouble};
    case 'J': return {Type::kLong};
    case 'L': return {Type::kObject, pool.addClass(descriptor.substr(1, descriptor.size() - 2))};
    case '[': return {Type::kObject, pool.addClass(descriptor)};
    default: return {Type::kInteger};
  }
}

std::vector<Type> localsAtEntry(ClassFile& file, const Method& method) {
  std::vector<Type> locals;
  if (method.isConstructor()) {
    locals.push_back({Type::kUninitializedThis});
  } else if (!method.is(Method::kStatic) && method.name != "<clinit>") {
    locals.push_back({Type::kObject, file.this_class});
  }
  for (const std::string_view parameter : parametersOf(method.descriptor)) {
    locals.push_back(typeOfParameter(parameter, file.pool));
  }
  return locals;
}

void readTypes(ByteReader& in, std::size_t count, std::vector<Type>& types) {
  for (; count > 0; --count) {
    const auto tag = static_cast<Type::Tag>(in.u1());
    if (tag > Type::kUninitialized) throw MalformedClass();
    types.push_back({tag, tag >= Type::kObject ? in.u2() : std::uint16_t{0}});
  }
}

void writeTypes(const std::vector<Type>& types, ByteWriter& out) {
  for (const auto& [tag, value] : types) {
    out.u1(tag);
    if (tag >= Type::kObject) out.u2(value);
  }
}

// Turns the frame before into the next, and returns the distance between them.
std::size_t readFrame(ByteReader& in, StackMapFrame& frame) {
  const std::uint8_t kind = in.u1();
  frame.stack.clear();
  if (kind < kReservedKinds) {
    readTypes(in, kind / kSameWithOneWord, frame.stack);
    return kind % kSameWithOneWord;
  }
  if (kind < kSameWithOneWordFar) throw MalformedClass();
  const std::size_t distance = in.u2();
  if (kind == kSameWithOneWordFar) {
    readTypes(in, 1, frame.stack);
  } else if (kind == kFullFrame) {
    frame.locals.clear();
    readTypes(in, in.u2(), frame.locals);
    readTypes(in, in.u2(), frame.stack);
  } else if (kind > kSameFar) {
    readTypes(in, kind - kSameFar, frame.locals);
  } else {
    const std::size_t dropped = kSameFar - kind;
    if (dropped > frame.locals.size()) throw MalformedClass();
    frame.locals.resize(frame.locals.size() - dropped);
  }
  return distance;
}

}  // namespace

void StackMapFrame::addLong(std::size_t local) {
  std::size_t used = 0;
  for (const Type& type : locals)
    used += type.tag == Type::kLong || type.tag == Type::kDouble ? 2 : 1;
  if (used > local) throw MalformedClass();
  locals.resize(locals.size() + local - used);
  locals.push_back({Type::kLong});
}

void readStackMap(std::string_view attribute, ClassFile& file, const Method& method,
                  const std::function<void(StackMapFrame)>& visit) {
  ByteReader in(attribute);
  StackMapFrame frame{.locals = localsAtEntry(file, method), .stack = {}};
  const int count = in.u2();
  for (int index = 0; index < count; ++index) {
    frame.offset += readFrame(in, frame) + (index == 0 ? 0 : 1);
    visit(frame);
  }
  in.requireEnd();
}

void StackMapWriter::add(StackMapFrame frame) {
  constexpr std::size_t kLargestTable = std::size_t{4} << 20;
  const std::size_t distance = count_ == 0 ? frame.offset : frame.offset - last_.offset - 1;
  if (count_ > 0 && frame.locals == last_.locals && frame.stack.size() <= 1) {
    frames_.u1(frame.stack.empty() ? kSameFar : kSameWithOneWordFar).u2(distance);
  } else {
    writeTypes(frame.locals, frames_.u1(kFullFrame).u2(distance).u2(frame.locals.size()));
    frames_.u2(frame.stack.size());
  }
  writeTypes(frame.stack, frames_);
  if (frames_.size() > kLargestTable) throw CannotRewrite("it has too many locals and branches");
  last_ = std::move(frame);
  ++count_;
}

std::string StackMapWriter::encode() const {
  return ByteWriter().u2(count_).append(frames_.bytes()).bytes();
}

}  // namespace jloupe::agent::classfile
