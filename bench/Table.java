import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Gathers measurements, and prints their medians, ranges and targets as Markdown. */
final class Table {
  private final Map<String, Map<Profiler, List<Double>>> rows = new LinkedHashMap<>();
  private final Map<String, List<Double>> baselines = new LinkedHashMap<>();
  private final Set<String> rowsWithInterval = new HashSet<>();
  private final Map<String, Target> targets = new LinkedHashMap<>();

  void add(String row, Profiler profiler, double value) {
    rows.computeIfAbsent(row, key -> new EnumMap<>(Profiler.class))
        .computeIfAbsent(profiler, key -> new ArrayList<>())
        .add(value);
  }

  /** Adds one of jloupe's values. */
  void add(String row, double value, Target target) {
    add(row, Profiler.JLOUPE, value);
    hold(row, target);
  }

  /** The row must have its values by the end. */
  void hold(String row, Target target) {
    targets.put(row, target);
  }

  List<String> missedRows() {
    return targets.keySet().stream().filter(this::isMissed).toList();
  }

  private boolean isMissed(String row) {
    Map<Profiler, List<Double>> values = rows.get(row);
    Target target = targets.get(row);
    double peer = target.isRatio() ? median(values.get(Profiler.PEER)) : 0;
    return !target.isMetBy(median(values.get(Profiler.JLOUPE)), peer);
  }

  /** That row shows the median's 95% confidence interval, and not the range. */
  void addWithInterval(String row, Profiler profiler, double value) {
    rowsWithInterval.add(row);
    add(row, profiler, value);
  }

  /** What the profilers' values in that row have had subtracted. */
  void addBaseline(String row, double value) {
    baselines.computeIfAbsent(row, key -> new ArrayList<>()).add(value);
  }

  void print() {
    System.out.printf(
        "| What | Baseline | Peer | jloupe | Ratio | Target |%n|---|---|---|---|---|---|%n");
    rows.forEach(this::printRow);
  }

  private void printRow(String row, Map<Profiler, List<Double>> values) {
    List<Double> peer = values.get(Profiler.PEER);
    List<Double> own = values.get(Profiler.JLOUPE);
    Function<List<Double>, String> cell =
        rowsWithInterval.contains(row) ? Table::cellWithInterval : Table::cell;
    System.out.printf("| %s | %s | %s | %s | %s | %s |%n", row,
        baselines.containsKey(row) ? cell(baselines.get(row)) : "",
        peer == null ? "" : cell.apply(peer), cell.apply(own),
        peer != null && median(peer) > 0 ? number(median(own) / median(peer)) : "",
        targets.containsKey(row) ? targets.get(row) + (isMissed(row) ? ": MISSED" : "") : "");
  }

  private static String cell(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return "%s (%s to %s)".formatted(
        number(median(values)), number(sorted.get(0)), number(sorted.get(sorted.size() - 1)));
  }

  /** From the sign test, which assumes nothing of the distribution. It needs six values. */
  private static String cellWithInterval(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    int size = sorted.size();
    int rank = 0;
    for (double term = Math.pow(0.5, size), tail = term; tail <= 0.025; tail += term) {
      term *= (double) (size - rank) / (rank + 1);
      rank++;
    }
    if (rank == 0)
      return cell(values);
    return "%s (95%%: %s to %s)".formatted(
        number(median(values)), number(sorted.get(rank - 1)), number(sorted.get(size - rank)));
  }

  static String number(double value) {
    double size = Math.abs(value);
    return String.format(Locale.ROOT,
        size >= 10                     ? "%.1f"
            : size >= 0.1 || size == 0 ? "%.2f"
                                       : "%.3f",
        value);
  }

  private static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
