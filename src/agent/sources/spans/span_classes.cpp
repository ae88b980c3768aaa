#include "agent/sources/spans/span_classes.h"

#include <mutex>

#include "agent/jvmti/calls.h"
#include "agent/jvmti/newer.h"
#include "agent/sources/calls/rewriting/own_classes.h"
#include "agent/sources/java/java_objects.h"
#include "common/jvm/stable_name.h"

namespace jloupe::agent {

extern const std::string_view kApiClassFile, kGetterClassFile, kNamesClassFile, kOtelClassFile,
    kOtelNamesClassFile, kRequestsClassFile, kSpansClassFile, kTracksClassFile;

namespace {

struct SinkHolder {
  std::mutex mutex;
  std::shared_ptr<SpanSink> sink;
};

SinkHolder& sinkHolder() {
  static auto* const kHolder = new SinkHolder();
  return *kHolder;
}

// Gives 0 while nothing records, and when memory has run out.
template <typename Action>
jint withSink(Action action) noexcept {
  try {
    std::unique_lock lock(sinkHolder().mutex);
    const std::shared_ptr<SpanSink> sink = sinkHolder().sink;
    lock.unlock();
    return sink ? static_cast<jint>(action(*sink)) : 0;
  } catch (const std::exception&) {
    return 0;
  }
}

jlong baseOfSpanTable(JNIEnv* /*env*/, jclass /*tracks*/) {
  return static_cast<jlong>(addressOf(SpanTable::instance().base()));
}

jboolean makeWayWritable(JNIEnv* /*env*/, jclass /*tracks*/, jint way) {
  return SpanTable::instance().makeWritable(way) ? JNI_TRUE : JNI_FALSE;
}

jint addSpanName(JNIEnv* env, jclass /*names*/, jint kind, jstring first, jstring second,
                 jstring third) {
  constexpr jsize kLongestWord = 256;
  return withSink([&](SpanSink& sink) {
    std::string name;
    for (jstring part : {first, second, third}) {
      const std::string word = textOf(env, part, kLongestWord);
      name.append(name.empty() || word.empty() ? "" : " ") += word;
    }
    return sink.log.nameOf(static_cast<SpanKind>(kind), name.empty() ? "(no name)" : name).number;
  });
}

jint nameTracedSite(JNIEnv* /*env*/, jclass /*spans*/, jint site) {
  return withSink([&](SpanSink& sink) {
    const SiteRecord method =
        sink.catalog == nullptr ? SiteRecord{} : sink.catalog->find(static_cast<SiteId>(site));
    jint number = -1;
    if (!method.holder.empty() && sink.choice.traces(method)) {
      const std::string name =
          stableClassName(withDots(method.holder)) + "." + std::string(method.site.name);
      number = static_cast<jint>(sink.log.nameOf(SpanKind::Method, name).number);
    }
    return SpanTable::instance().nameOfSite(site) = number;
  });
}

// No token has these low bits.
SpanId newIntervalId() {
  static std::atomic<std::uint64_t> last{0};
  return SpanId{++last << 17};
}

void keepSpan(JNIEnv* env, jclass /*spans*/, jthread thread, jlong id, jlong parent, jint name,
              jlong start, jlong duration, jlong draw, jlong trace_high, jlong trace_low) {
  constexpr jlong kStillOpen = -2;
  withSink([&](SpanSink& sink) {
    KeptSpan span{.id = id == 0 ? newIntervalId() : static_cast<SpanId>(id),
                  .parent = static_cast<SpanId>(parent),
                  .name = {static_cast<std::uint32_t>(name)},
                  .start = Nanos(start),
                  .duration = Nanos(duration),
                  .is_open = draw == kStillOpen,
                  .drawn_from = draw >= 0 ? std::optional(Nanos(draw)) : std::nullopt,
                  .trace_high = static_cast<std::uint64_t>(trace_high),
                  .trace_low = static_cast<std::uint64_t>(trace_low)};
    span.thread = JavaObjects::of(env).describeCaller(env, thread);
    SpanTable& table = SpanTable::instance();
    if (span.name.kind() == SpanKind::Api) span.labels = labelsOf(table.trackOf(span.id), id);
    if (span.name.kind() == SpanKind::OpenTelemetry && !span.is_open) table.markAsWritten(span.id);
    sink.log.keep(std::move(span));
    return 0;
  });
}

}  // namespace

SpanClasses& SpanClasses::of(const Jvm& jvm, JNIEnv* env) {
  if (instance == nullptr) instance = new SpanClasses(jvm, env);
  return *instance;
}

SpanClasses::SpanClasses(const Jvm& jvm, JNIEnv* env) {
  SpanTable::instance();
  JavaObjects::of(env);
  const auto required = [&](auto result) {
    if (result != nullptr) return result;
    env->ExceptionClear();
    throw std::runtime_error("this JVM refuses the classes that follow spans. Record cpu instead.");
  };
  const auto define = [&](std::string_view file,
                          std::initializer_list<JNINativeMethod> natives = {}) {
    return required(own_classes::define(jvm, env, file, natives));
  };
  define(kTracksClassFile, {nativeMethod("baseAddress", "()J", baseOfSpanTable),
                            nativeMethod("makeWritable", "(I)Z", makeWayWritable)});
  define(kGetterClassFile);
  names_ = define(kNamesClassFile,
                  {nativeMethod("add", "(ILjava/lang/String;Ljava/lang/String;Ljava/lang/String;)I",
                                addSpanName)});
  define(kSpansClassFile, {nativeMethod("nameSite", "(I)I", nameTracedSite),
                           nativeMethod("keep", "(Ljava/lang/Thread;JJIJJJJJ)V", keepSpan)});
  define(kRequestsClassFile);
  define(kOtelNamesClassFile);
  define(kOtelClassFile);
  api_class_ = define(kApiClassFile);
  const LocalFrame frame(env);
  reset_ = required(env->GetStaticMethodID(names_, "reset", "(Z)V"));
  add_interval_ =
      required(env->GetStaticMethodID(api_class_, "addInterval", "(JJLjava/lang/String;)V"));
  api_ = required(env->NewGlobalRef(required(env->AllocObject(api_class_))));
}

void SpanClasses::reset(JNIEnv* env, bool begins_recording) const {
  env->CallStaticVoidMethod(names_, reset_, static_cast<jboolean>(begins_recording));
  if (hasThrown(env)) env->ExceptionClear();
}

void SpanClasses::sendTo(std::shared_ptr<SpanSink> sink) {
  const std::scoped_lock lock(sinkHolder().mutex);
  sinkHolder().sink.swap(sink);
}

void SpanClasses::addInterval(JNIEnv* env, jclass /*caller*/, jlong start, jlong end, jstring tag) {
  if (const SpanClasses* classes = instance) {
    env->CallStaticVoidMethod(classes->api_class_, classes->add_interval_, start, end, tag);
    env->ExceptionCheck();  // JDK 8's -Xcheck:jni wants it even of a method that returns next.
  }
}

}  // namespace jloupe::agent
