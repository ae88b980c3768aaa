package jloupe.jmh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.Aggregator;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ScalarResult;

/** {@code -prof jloupe.jmh.Norm}: CPU time and counters of the whole JVM, per operation. */
public final class Norm extends TrialProfiler {
  private static final long NO_SAMPLING = 1_000_000_000;
  /** The results that need no counter. */
  private static final String TIMES = "(cpu|gc|jit)-time";

  /** Each is a name, a unit, and the counters above and below the line. */
  private final List<String[]> ratios;
  /** Empty for the usual ones. */
  private final List<String> events;
  private Map<String, Long> before;
  private long measurementStart;
  private long iterationStart;

  public Norm(String options) throws ProfilerException {
    this(new Settings(options));
  }

  private Norm(Settings settings) throws ProfilerException {
    super("norm", settings);
    events = Events.read(settings, "", "Only these, such as cycles,instructions");
    if (settings.flag("useDefaultStat", false, "Count the usual events, whatever `events` says"))
      events.clear();
    settings.accept("jloupe reads the counters at the ends of each iteration, or of each sample",
        "interval", "filter");
    settings.accept(
        "docs/reference/jmh.md says where the events are listed, and a wrong one is an error",
        "listEvents", "validateEvents");
    events.replaceAll(event -> event.matches("(task|cpu)-clock") ? "cpu-time" : event);
    List<String> forXctrace = xctraceOptions(settings);
    prepare(
        settings, new SharedRecording.Request("counters", NO_SAMPLING, agentOptions()), forXctrace);
    try {
      ratios = Xctrace.IS_USED ? Collections.emptyList() : Tool.ask("ratios");
    } catch (IOException e) {
      throw new ProfilerException(getClass().getName() + " cannot run: " + e.getMessage());
    }
  }

  private List<String> xctraceOptions(Settings settings) {
    List<String> options = new ArrayList<>(Arrays.asList("--counters", "--no-code"));
    if (!Xctrace.IS_USED) {
      settings.accept("on Linux the counters are read, not sampled", "samplingRate");
      return options;
    }
    for (String event : events) {
      if (!event.matches(TIMES))
        options.add("--event=" + event);
    }
    double millis = settings.number("samplingRate", "1", 1, 1000, "Milliseconds between samples");
    if (millis != 1)
      options.add("--interval=" + millis + "ms");
    return options;
  }

  /** The times and the switches are no perf events, and page faults cost no counter. */
  private String agentOptions() {
    StringBuilder options = new StringBuilder(events.isEmpty() ? "" : ",countonly=page-faults");
    for (String event : events) {
      if (!event.matches(TIMES + "|context-switches"))
        options.append('+').append(event);
    }
    return options.toString();
  }

  @Override
  public String getDescription() {
    return "CPU, GC and JIT time, page faults and the CPU's counters per operation, fixtures included";
  }

  @Override
  void beginMeasuring() throws IOException {
    if (before == null)
      totals(); // Loads the classes that reading needs.
    iterationStart = System.currentTimeMillis();
    if (before == null)
      measurementStart = iterationStart;
    before = totals();
  }

  @Override
  List<Result<?>> endMeasuring(IterationResult result) throws IOException {
    Map<String, Long> counts = totals();
    counts.replaceAll((name, total) -> total - before.getOrDefault(name, 0L));
    List<Result<?>> results = new ArrayList<>();
    long operations = result == null ? 0 : result.getMetadata().getAllOps(); // Null if it threw.
    long end = System.currentTimeMillis() + 1;
    if (operations == 0
        || window.overlap(iterationStart - measurementStart, end - measurementStart) == 0)
      return results;
    if (!events.isEmpty())
      counts.keySet().removeIf(name -> events.stream().noneMatch(name::equalsIgnoreCase));
    counts.forEach((name, count)
                       -> results.add(new Measured(name, (double) count / operations,
                           name.endsWith("-time") ? "ns/op" : "#/op")));
    for (String[] ratio : ratios) {
      if (counts.containsKey(ratio[2]) && counts.getOrDefault(ratio[3], 0L) > 0)
        results.add(
            new Measured(ratio[0], (double) counts.get(ratio[2]) / counts.get(ratio[3]), ratio[1]));
    }
    return results;
  }

  @Override
  List<Result<?>> resultsOf(Fork fork) throws IOException {
    List<Result<?>> results = new ArrayList<>();
    for (String[] row : Tool.ask("counters", fork.recording)) {
      double value = Double.parseDouble(row[2]);
      boolean isTotal = row[3].equals("1");
      if (!isTotal)
        results.add(new Measured(row[0], value, row[1]));
      else if (fork.operations > 0)
        results.add(new Measured(row[0], value / fork.operations, row[1] + "/op"));
    }
    return results;
  }

  /** Of a plain ScalarResult, JMH would average in a zero for each iteration that has none. */
  private static final class Measured extends ScalarResult {
    private static final long serialVersionUID = 1;

    Measured(String name, double value, String unit) {
      super(name, value, unit, AggregationPolicy.AVG);
    }

    @Override
    protected ScalarResult getZeroResult() {
      return null;
    }

    /** JMH asks the aggregate for that zero. An iteration has one result, for all its threads. */
    @Override
    protected Aggregator<ScalarResult> getThreadAggregator() {
      return results -> this;
    }
  }

  /** Those that are available. */
  private static Map<String, Long> totals() throws IOException {
    Map<String, Long> totals = new LinkedHashMap<>();
    for (String line : SharedRecording.totals().split("\n")) {
      String[] words = line.split(" ");
      if (!words[1].equals("-"))
        totals.put(words[0], Long.parseLong(words[1]));
    }
    return totals;
  }

  @Override
  List<String> filter() {
    return Collections.emptyList();
  }

  @Override
  String report(Path folder, List<Fork> forks) throws IOException {
    return "The counts are of all threads, and include each iteration's fixtures. In all:\n\n"
        + new Tool("report", "--view=counters").add(Fork.recordingsOf(forks)).run();
  }
}
