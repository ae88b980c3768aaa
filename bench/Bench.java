import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Measures jloupe beside async-profiler. Each round runs both, so a machine that changes speed
 * changes both alike. The arguments name the benchmarks to run. The exit status is 1 if a target is
 * missed or a benchmark fails.
 */
public final class Bench {
  private static final String CPU_AT_1_MS = "event=cpu,interval=1ms";
  private static final String JAVAC = "com.sun.tools.javac.Main";
  private static final String JAVAC_MAIN = JAVAC + ".main";

  private static final List<Benchmark> BENCHMARKS = List.of(new Benchmark("javac", 3, Bench::javac),
      new Benchmark("javac-aarch64", 1, Bench::emulatedJavac),
      new Benchmark("interpreter", 5, Bench::interpreter), new Benchmark("churn", 3, Bench::churn),
      new Benchmark("file-size", 3, Bench::fileSize),
      new Benchmark("sample-cost", 7, Bench::sampleCost),
      new Benchmark("start-up", 21, Bench::startUp), new Benchmark("attach", 7, Attach::round),
      new Benchmark("after-stop", 3, AfterStop::speed),
      new Benchmark("live-pause", 3, AfterStop::livePause),
      new Benchmark("convert", 5, Convert::repeated),
      new Benchmark("convert-long", 3, Convert::whole),
      new Benchmark("monitor", 21, Monitor::round), new Benchmark("annotate", 3, Annotate::round),
      new Benchmark("jit", 3, Jit::reasons), new Benchmark("jit-cost", 5, Jit::cost),
      new Benchmark("accounting", 3, Accounting::round), new Benchmark("html", 5, Html::round),
      new Benchmark("html-convert", 5, Html::besideJfrconv), new Benchmark("diff", 1, Diff::round),
      new Benchmark("diff-noisy", 1, NoisyDiff::round), new Benchmark("calls", 3, Calls::perCall),
      new Benchmark("calls-javac", 3, Calls::onJavac), new Benchmark("spans", 5, Spans::perSpan),
      new Benchmark("requests", 6, Spans::throughput), new Benchmark("wall", 3, Events::wall),
      new Benchmark("alloc", 7, Events::alloc), new Benchmark("lock", 7, Events::lock),
      new Benchmark("virtual", 3, Events::virtualThreads),
      new Benchmark("nativemem", 3, Native::memory),
      new Benchmark("safepoints", 5, Native::safepoints), new Benchmark("push", 3, Fleet::push),
      new Benchmark("spark", 5, Fleet::spark), new Benchmark("memory", 1, Events::memory),
      new Benchmark("jmh", 7, Jmh::round), new Benchmark("jdk-events", 5, JdkEvents::round),
      new Benchmark("imports", 5, Imports::round), new Benchmark("scaling", 3, Scaling::round),
      new Benchmark("periodic", 5, Clocks::periodic),
      new Benchmark("idle-threads", 3, Clocks::idleThreads),
      new Benchmark("overhead", 20, table -> Overhead.round(table, User.ORDINARY)),
      new Benchmark("overhead-root", 20, table -> Overhead.round(table, User.ROOT)));

  public static void main(String[] args) throws Exception {
    List<String> names = BENCHMARKS.stream().map(Benchmark::name).toList();
    List<String> chosen = args.length == 0 ? names : List.of(args);
    if (!names.containsAll(chosen)) {
      System.err.println("The benchmarks are: " + String.join(" ", names));
      System.exit(2);
    }

    System.out.printf("JDK %s, Linux %s, %d CPUs, clock %s. Medians, with their range.%n",
        Runtime.version(), System.getProperty("os.version"),
        Runtime.getRuntime().availableProcessors(), clockAt("1ms"));
    System.exit(Benchmark.runAll(
        BENCHMARKS.stream().filter(benchmark -> chosen.contains(benchmark.name())).toList()));
  }

  private static void javac(Table table) throws Exception {
    String row = "Sampled CPU time against the process's, %";
    for (Profiler profiler : Profiler.values()) {
      Run run = Run.java(profiler.flag(CPU_AT_1_MS), List.of(JAVAC, "@build/javac/arguments"));
      Recording recording = new Recording();
      addBrokenStacks(table, "on javac", profiler, recording.during(JAVAC_MAIN), JAVAC_MAIN, 0.05);
      double sampled = profiler == Profiler.JLOUPE ? recording.jloupeWeight / 1e9
                                                   : recording.samples.size() / 1e3;
      table.add(row, profiler, 100 * sampled / run.cpuSeconds());
    }
    table.hold(row, Target.between(97, 103));
  }

  private static void fileSize(Table table) throws Exception {
    String row = "File bytes per sample without code, on javac at 10 ms";
    for (Profiler profiler : Profiler.values()) {
      Run.java(profiler.flag(profiler == Profiler.JLOUPE ? "event=cpu,nocode" : "event=cpu"),
          List.of(JAVAC, "@build/javac/arguments"));
      table.add(
          row, profiler, (double) Files.size(Profiler.RECORDING) / new Recording().samples.size());
    }
    table.hold(row, Target.ratioAtMost(0.5));
  }

  private static void emulatedJavac(Table table) throws Exception {
    String system = System.getenv("AARCH64_SYSTEM");
    for (Profiler profiler : Profiler.values()) {
      Files.deleteIfExists(Profiler.RECORDING);
      Run.command(
          List.of("qemu-aarch64", "-cpu", "neoverse-n1", "-L", system, system + "/jdk/bin/java",
              profiler.aarch64Flag("event=cpu,interval=4ms"), JAVAC, "@build/javac/few-arguments"));
      addBrokenStacks(table, "on javac on AArch64", profiler, new Recording().during(JAVAC_MAIN),
          JAVAC_MAIN, 0.1);
    }
  }

  private static void interpreter(Table table) throws Exception {
    String root = "java.lang.Thread.run";
    for (Profiler profiler : Profiler.values()) {
      Run.java(profiler.flag("event=cpu,interval=200us"), List.of("-Xint", "TinyCalls"));
      addBrokenStacks(
          table, "under -Xint", profiler, new Recording().during("TinyCalls.fibonacci"), root, 0.5);
    }
  }

  private static void addBrokenStacks(Table table, String where, Profiler profiler,
      List<Recording.Sample> samples, String root, double most) {
    Predicate<Recording.Sample> marked = Recording.Sample::hasErrorFrame;
    Predicate<Recording.Sample> rootless = sample
        -> !sample.frames().contains(root)
        && !sample.frames().contains(".[system time, not sampled]");
    table.add("Broken stacks " + where + ", %", profiler,
        Recording.percent(samples, marked.or(rootless)));
    table.add("Broken stacks with no mark " + where + ", %", profiler,
        Recording.percent(samples, marked.negate().and(rootless)));
    table.hold("Broken stacks " + where + ", %", Target.atMost(most));
    table.hold("Broken stacks with no mark " + where + ", %", Target.atMost(0));
  }

  private static void churn(Table table) throws Exception {
    String row = "Samples with unnamed frames under class churn, %";
    table.hold(row, Target.atMost(0));
    for (Profiler profiler : Profiler.values()) {
      Run.java(profiler.flag(CPU_AT_1_MS), List.of("ClassChurn", "4000", "150"));
      Files.delete(Path.of("hundred")); // ClassChurn's sign to the tests.
      table.add(row, profiler,
          Recording.percent(
              new Recording().during("ClassChurn.main"), Recording.Sample::hasUnnamedFrame));
    }
  }

  private static void sampleCost(Table table) throws Exception {
    String clock = clockAt("100us").equals("perf") ? "perf" : "perf-user";
    for (String depth : List.of("20", "200")) {
      String row =
          "A sample at depth " + depth + ", in empty handlers (the baseline is one, in us)";
      table.hold(row, Target.atMost(depth.equals("20") ? 1.10 : 1.30));
      double floor = meanGap("", depth, clock);
      table.addBaseline(row, floor);
      for (Profiler profiler : Profiler.values()) {
        String event = profiler == Profiler.PEER && clock.equals("perf-user") ? "event=cpu-clock"
                                                                              : "event=cpu";
        if (clock.equals("perf-user"))
          event += ",alluser";
        table.add(row, profiler, meanGap(profiler.flag(event + ",interval=100us"), depth) / floor);
      }
    }
  }

  static double meanGap(String flag, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(
        List.of("-Djava.library.path=build/bench", "--enable-native-access=ALL-UNNAMED", "-Xbatch",
            "-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,Gaps::*", "Gaps"));
    command.addAll(List.of(arguments));
    return Double.parseDouble(Run.java(flag, command).lastLine()) / 1e3;
  }

  /** ctimer is the peer's quickest start: with `cpu` it also reads the kernel's symbols. */
  private static void startUp(Table table) throws Exception {
    String time = "Start-up time added, ms";
    String memory = "Memory added to hello world, MB";
    table.hold(time, Target.atMost(5));
    table.hold(memory, Target.ratioAtMost(0.5));
    Run bare = Run.java("", List.of("Hello"));
    table.addBaseline(time, bare.wallSeconds() * 1e3);
    table.addBaseline(memory, bare.peakBytes() / 1e6);
    for (Profiler profiler : Profiler.values()) {
      Run run = Run.java(profiler.flag(profiler == Profiler.PEER ? "event=ctimer" : "event=cpu"),
          List.of("Hello"));
      table.add(time, profiler, (run.wallSeconds() - bare.wallSeconds()) * 1e3);
      table.add(memory, profiler, (run.peakBytes() - bare.peakBytes()) / 1e6);
    }
  }

  /** The clock that jloupe chooses on this machine, for this user. */
  private static String clockAt(String interval) throws Exception {
    Run.java(Profiler.JLOUPE.flag("interval=" + interval), List.of("Hello"));
    return new Recording().jloupeClock;
  }
}
