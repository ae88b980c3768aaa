#pragma once

#include "agent/sources/cpu/cpu_clocks.h"
#include "agent/sources/source.h"

namespace jloupe::agent {

// The event `cpu`.
class CpuSource final : public Source {
 public:
  static std::optional<EventNames> eventsIn(const AgentOptions& options) {
    return chosenOf(options, {kCpuEvent});
  }

  explicit CpuSource(const SourceContext& context)
      : Source(context),
        clocks_(context.options, context.jvm.layout().thread, context.threads, context.stacks,
                context.warnings, addStream(kCpuEvent)) {}

  ThreadListener* threadListener() override { return &clocks_; }
  void writerStarted() override { clocks_.start(context().env == nullptr); }
  void tick() override {
    clocks_.avoidForeignCode();
    clocks_.endStartUp();
    clocks_.reviewTimers();
  }
  void stop() override { clocks_.stop(); }
  void beforeNewNativeCode() override { clocks_.avoidForeignCode(); }
  [[nodiscard]] std::optional<ClockChoice> clock() const override { return clocks_.clock(); }

  // jloupe.Recording states the clock and the interval of `cpu`.
  void beginChunk(const ChunkOutput& /*out*/) override {}
  void flush(const ChunkOutput& out, FlushPeriod period) override;
  void putSample(const ChunkOutput& out, const Sample& sample, const SampleConstants& ids) override;
  void putLoss(const ChunkOutput& out, std::string_view event, std::string_view cause,
               Loss loss) override;

 private:
  CpuClocks clocks_;
};

}  // namespace jloupe::agent
