import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;

/**
 * What a recording leaves behind: a service's speed after it, beside a twin that was left alone.
 */
final class AfterStop {
  private static final List<String> EVENTS =
      List.of("cpu", "wall", "alloc", "live", "lock", "calls");
  private static final int PAIRS = 15;

  private enum Job {
    LOOP("loop", "the main loop"),
    PARK("park", "allocating and parking"),
    YIELD("yield", "a virtual thread's yield");

    final String command;
    final String title;

    Job(String command, String title) {
      this.command = command;
      this.title = title;
    }
  }

  private static final class Service implements AutoCloseable {
    final Process jvm = new ProcessBuilder(Run.JAVA, "-cp", Run.CLASSES, "-XX:+UseSerialGC",
        "-Djdk.virtualThreadScheduler.parallelism=1", "TimedService")
                            .redirectError(Run.ERRORS.toFile())
                            .start();
    private final BufferedReader times = jvm.inputReader();
    private final Writer jobs = jvm.outputWriter();

    Service() throws IOException {}

    double time(Job job) throws IOException {
      jobs.write(job.command + "\n");
      jobs.flush();
      return Double.parseDouble(times.readLine());
    }

    @Override
    public void close() {
      jvm.destroy();
    }
  }

  private AfterStop() {}

  static void speed(Table table) throws Exception {
    for (String event : EVENTS) {
      try (Service recorded = new Service(); Service twin = new Service()) {
        ratios(recorded, twin); // For the compilers, as is the one after the recording.
        String pid = Long.toString(recorded.jvm.pid());
        Run.command(
            List.of(Run.TOOL, "start", "-e", event, "-o", Profiler.RECORDING.toString(), pid));
        for (Job job : Job.values()) recorded.time(job);
        Run.command(List.of(Run.TOOL, "stop", pid));
        ratios(recorded, twin);
        double[] ratios = ratios(recorded, twin);
        for (Job job : Job.values()) {
          table.add("Time of " + job.title + " after " + event + ", to a JVM never attached",
              ratios[job.ordinal()], Target.atMost(1.05));
        }
      }
    }
  }

  /** For each job, the median of pairs that run in turn. */
  private static double[] ratios(Service recorded, Service twin) throws IOException {
    double[] medians = new double[Job.values().length];
    for (Job job : Job.values()) {
      double[] pairs = new double[PAIRS];
      for (int i = 0; i < PAIRS; i++) pairs[i] = recorded.time(job) / twin.time(job);
      Arrays.sort(pairs);
      medians[job.ordinal()] = pairs[PAIRS / 2];
    }
    return medians;
  }

  static void livePause(Table table) throws Exception {
    List<String> program =
        List.of("-XX:+UseG1GC", "-Xms4g", "-Xmx4g", "-Xmn1g", "-XX:+AlwaysPreTouch", "BigHeap");
    String row = "Longest pause from live on a heap of 2 GB, ms";
    table.addBaseline(row, Attach.longestPause(program, pid -> Thread.sleep(1000)));
    table.add(row, Attach.longestPause(program, pid -> recordLive(pid, "-q")), Target.atMost(10));
    table.add("The same with --live-gc, ms", Profiler.JLOUPE,
        Attach.longestPause(program, pid -> recordLive(pid, "--live-gc")));
  }

  private static void recordLive(String pid, String option) throws Exception {
    Run.command(List.of(Run.TOOL, "record", "-e", "live", "-d", "1s", option, "-o",
        Profiler.RECORDING.toString(), pid));
  }
}
