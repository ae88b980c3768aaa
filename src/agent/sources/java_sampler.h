#pragma once

#include <functional>
#include <optional>
#include <string>

#include "agent/sources/cpu_sampler.h"
#include "agent/sources/rate_limit.h"

namespace jloupe::agent {

// What the JVM says about an allocation or a wait for a lock.
struct Culprit {
  std::string type;
  std::optional<ThreadDescription> virtual_thread;
};

// Takes the samples that a Java thread reports of itself, from a callback of the JVM's.
class JavaSampler {
 public:
  JavaSampler(const AgentOptions& options, CpuSampler& threads, Store& store);
  ~JavaSampler() { deactivate(); }
  JavaSampler(const JavaSampler&) = delete;
  JavaSampler& operator=(const JavaSampler&) = delete;

  void activate() { active = this; }
  void deactivate();  // Waits for the actions below.

  // Calls `action` with the active sampler, if there is one. It must not call the JVM, which might
  // hold it for ever.
  template <typename Action>
  static void use(Action action) noexcept {
    ++users;
    try {
      if (JavaSampler* sampler = active) action(*sampler);
    } catch (const std::exception&) {
      // Out of memory. The sample is gone.
    }
    --users;
  }

  // The weight to record it with. Nothing if it is past the rate limit.
  std::optional<std::int64_t> admit(EventId event, std::int64_t weight, Nanos now);

  // Walks the caller's Java frames and fills in its thread and class, unless that is not chosen.
  using Take = std::function<void(const Sample&, const StackTaker::Stack&)>;
  void locate(Sample sample, const Culprit& culprit, const Take& take);

  [[nodiscard]] CpuSampler& threads() const { return threads_; }
  [[nodiscard]] Store& store() const { return store_; }

 private:
  static inline std::atomic<JavaSampler*> active{nullptr};
  static inline std::atomic<int> users{0};

  const std::vector<std::string> globs_;
  CpuSampler& threads_;
  Store& store_;
  RateLimit allocations_;
  RateLimit locks_;
};

}  // namespace jloupe::agent
