#pragma once

#include "agent/jvm/java_threads.h"
#include "agent/sources/java/java_source.h"

namespace jloupe::agent {

// Keeps the names of threads up to date for the option `thread`. From JDK 21 on, the JVM is not
// told when one thread renames another, so this source looks. It records no event.
class NameWatch final : public JavaSource {
 public:
  static std::optional<EventNames> eventsIn(const AgentOptions& options) {
    return options.threads.empty() ? std::nullopt : std::optional(EventNames());
  }

  explicit NameWatch(const SourceContext& context) : JavaSource(context) {}

 private:
  void startInJava(JNIEnv* /*env*/) override {
    watch([this](JNIEnv* env) {
      for (const ThreadDescription& thread : describeAllJavaThreads(context().jvm, env)) {
        context().threads.setJavaName(thread);
      }
    });
  }
};

}  // namespace jloupe::agent
