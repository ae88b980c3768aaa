package jloupe.jmh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jloupe.Profiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.results.ScalarResult;

/** {@code -prof jloupe.jmh.Norm}: CPU time and counters of the whole JVM, per operation. */
public final class Norm extends TrialProfiler {
  private static final long NO_SAMPLING = 1_000_000_000;

  /** Each is a name, a unit, and the counters above and below the line. */
  private final List<String[]> ratios;
  private Map<String, Long> before;

  public Norm(String options) throws ProfilerException {
    this(new Settings(options));
  }

  private Norm(Settings settings) throws ProfilerException {
    super("norm", settings);
    prepare(settings, new SharedRecording.Request("counters", NO_SAMPLING, ""), "CPU Counters");
    try {
      ratios = Xctrace.IS_USED ? Collections.emptyList() : Tool.ask("ratios");
    } catch (IOException e) {
      throw new ProfilerException(getClass().getName() + " cannot run: " + e.getMessage());
    }
  }

  @Override
  public String getDescription() {
    return "CPU, GC and JIT time, page faults and the CPU's counters per operation, fixtures included";
  }

  @Override
  void beginMeasuring() throws IOException {
    if (before == null)
      totals(); // Loads the classes that reading needs.
    before = totals();
  }

  @Override
  List<Result<?>> endMeasuring(IterationResult result) throws IOException {
    Map<String, Long> counts = totals();
    counts.replaceAll((name, total) -> total - before.getOrDefault(name, 0L));
    List<Result<?>> results = new ArrayList<>();
    long operations = result == null ? 0 : result.getMetadata().getAllOps(); // Null if it threw.
    if (operations == 0)
      return results;
    counts.forEach((name, count)
                       -> results.add(scalar(name, (double) count / operations,
                           name.endsWith("-time") ? "ns/op" : "#/op")));
    for (String[] ratio : ratios) {
      if (counts.containsKey(ratio[2]) && counts.getOrDefault(ratio[3], 0L) > 0)
        results.add(
            scalar(ratio[0], (double) counts.get(ratio[2]) / counts.get(ratio[3]), ratio[1]));
    }
    return results;
  }

  @Override
  List<Result<?>> resultsOf(Path fork, long operations) throws IOException {
    List<Result<?>> results = new ArrayList<>();
    for (String[] row : Tool.ask("counters", fork)) {
      double value = Double.parseDouble(row[2]);
      boolean isTotal = row[3].equals("1");
      if (!isTotal)
        results.add(scalar(row[0], value, row[1]));
      else if (operations > 0)
        results.add(scalar(row[0], value / operations, row[1] + "/op"));
    }
    return results;
  }

  private static Result<?> scalar(String name, double value, String unit) {
    return new ScalarResult(name, value, unit, AggregationPolicy.AVG);
  }

  /** Those that are available. */
  private static Map<String, Long> totals() throws IOException {
    Map<String, Long> totals = new LinkedHashMap<>();
    for (String line : Profiler.getInstance().execute("totals").split("\n")) {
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
  String report(Path folder, List<Path> forks) throws IOException {
    return "The counts are of all threads, and include each iteration's fixtures. In all:\n\n"
        + new Tool("report", "--view=counters").add(forks).run();
  }
}
