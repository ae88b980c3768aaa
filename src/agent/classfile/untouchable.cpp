#include "agent/classfile/untouchable.h"

#include <array>
#include <string>

#include "agent/classfile/bytecode.h"

namespace jloupe::agent::classfile {
namespace {

constexpr const char* kIntrinsic = "the JIT compiler may replace it, probes and all";
constexpr const char* kSwitchesThreads = "it switches between threads";

// JDK 8 does not mark its intrinsics.
struct UnmarkedIntrinsics {
  std::string_view holder;
  std::string_view names;  // Each between spaces.
};

constexpr std::uint16_t kVersionOfJdk8 = 52;
constexpr auto kIntrinsicsOfJdk8 = std::to_array<UnmarkedIntrinsics>({
    {"java/lang/Math",
     " abs addExact atan2 cos decrementExact exp incrementExact log log10 max min multiplyExact "
     "negateExact pow sin sqrt subtractExact tan "},
    {"java/lang/Boolean", " booleanValue valueOf "},
    {"java/lang/Byte", " byteValue valueOf "},
    {"java/lang/Character", " charValue reverseBytes valueOf "},
    {"java/lang/Short", " reverseBytes shortValue valueOf "},
    {"java/lang/Integer",
     " bitCount intValue numberOfLeadingZeros numberOfTrailingZeros reverseBytes toString "
     "valueOf "},
    {"java/lang/Long",
     " bitCount longValue numberOfLeadingZeros numberOfTrailingZeros reverseBytes valueOf "},
    {"java/lang/Float", " floatToIntBits floatValue valueOf "},
    {"java/lang/Double", " doubleToLongBits doubleValue valueOf "},
    {"java/lang/String", " <init> compareTo equals indexOf "},
    {"java/lang/StringBuffer", " <init> append toString "},
    {"java/lang/StringBuilder", " <init> append toString "},
    {"java/lang/Object", " <init> "},
    {"java/lang/ref/Reference", " get "},
    {"java/lang/reflect/Method", " invoke "},
    {"java/math/BigInteger",
     " implMontgomeryMultiply implMontgomerySquare implMulAdd implSquareToLen multiplyToLen "},
    {"java/nio/Buffer", " checkIndex "},
    {"java/util/Arrays", " copyOf copyOfRange equals "},
    {"com/sun/crypto/provider/AESCrypt", " implDecryptBlock implEncryptBlock "},
    {"com/sun/crypto/provider/CipherBlockChaining", " implDecrypt implEncrypt "},
    {"com/sun/crypto/provider/GHASH", " processBlocks "},
    {"sun/misc/Unsafe", " getAndAddInt getAndAddLong getAndSetInt getAndSetLong getAndSetObject "},
    {"sun/nio/cs/ISO_8859_1$Encoder", " encodeISOArray "},
    {"sun/security/provider/DigestBase", " implCompressMultiBlock implCompressMultiBlock0 "},
    {"sun/security/provider/SHA", " implCompress implCompress0 "},
    {"sun/security/provider/SHA2", " implCompress implCompress0 "},
    {"sun/security/provider/SHA5", " implCompress implCompress0 "},
});

bool isUnmarkedIntrinsic(const ClassFile& file, const Method& method) {
  if (static_cast<std::uint16_t>(file.version) > kVersionOfJdk8) return false;
  const std::string_view own = file.name();
  for (const auto& [holder, names] : kIntrinsicsOfJdk8) {
    if (holder == own) return names.find(" " + std::string(method.name) + " ") != names.npos;
  }
  return false;
}

const char* reasonOfAnnotation(std::string_view type) {
  if (!type.starts_with("Ljdk/internal/")) return nullptr;
  if (type.ends_with("IntrinsicCandidate;")) return kIntrinsic;
  if (type.ends_with("/ChangesCurrentThread;") || type.ends_with("/JvmtiMountTransition;")) {
    return kSwitchesThreads;
  }
  return nullptr;
}

}  // namespace

const char* whyUntouchable(std::string_view name) {
  if (name.starts_with("java/lang/VirtualThread") ||
      name.starts_with("jdk/internal/vm/Continuation")) {
    return kSwitchesThreads;
  }
  return nullptr;
}

const char* whyUntouchable(const ClassFile& file, const Method& method) {
  if (method.is(Method::kNative)) return "it is native";
  if (method.name == "finalize" && method.descriptor == "()V" &&
      Bytecode(file.attribute(method, "Code")).size == 1) {
    return "with probes, it would make the objects of its class finalizable";
  }
  for (const std::string_view type : file.annotations(method)) {
    if (const char* reason = reasonOfAnnotation(type)) return reason;
  }
  return isUnmarkedIntrinsic(file, method) ? kIntrinsic : nullptr;
}

}  // namespace jloupe::agent::classfile
