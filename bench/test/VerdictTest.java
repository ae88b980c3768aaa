import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/** Checks what `make bench` concludes, on benchmarks whose figures are made up. */
public final class VerdictTest {
  private VerdictTest() {}

  public static void main(String[] args) {
    expect(0, "| At most 5.00 |", own(Target.atMost(5), 5.0));
    expect(1, "| At most 5.00: MISSED |", own(Target.atMost(5), 5.1));
    expect(1, "| At least 10.0: MISSED |", own(Target.atLeast(10), 5.9));
    expect(0, "| 97.0 to 103.0 |", own(Target.between(97, 103), 100.0));
    expect(1, "MISSED", own(Target.between(97, 103), 96.0));
    expect(1, "MISSED", own(Target.between(97, 103), 104.0));
    expect(1, "MISSED", own(Target.atMost(5), Double.NaN));

    // The median counts, and not the best or the worst round.
    expect(0, "4.00 (1.00 to 90.0)", own(Target.atMost(5), 90.0, 1.0, 4.0));
    expect(1, "6.00 (1.00 to 7.00)", own(Target.atMost(5), 7.0, 1.0, 6.0));

    expect(0, "| 0.50 | A ratio of 0.50 |", halfOfPeer(2, 4));
    expect(1, "| 0.75 | A ratio of 0.50: MISSED |", halfOfPeer(3, 4));
    expect(1, "MISSED", halfOfPeer(3, -4));

    Benchmark met = own(Target.atMost(5), 1.0);
    expect(1, "Missed:\n- Own\n- Ratio\n", own(Target.atMost(5), 6.0), halfOfPeer(3, 4), met);
    Benchmark failing = new Benchmark("failing", 1, table -> { throw new Exception("Intended"); });
    expect(1, "- All of failing, which failed\n- Ratio\n", failing, halfOfPeer(3, 4));
    Benchmark empty = new Benchmark("empty", 1, table -> table.hold("Own", Target.atMost(5)));
    expect(1, "- All of empty, which failed\n", empty, met);
  }

  /** It has one round for each value. */
  private static Benchmark own(Target target, Double... values) {
    Queue<Double> left = new ArrayDeque<>(List.of(values));
    return new Benchmark("own", values.length, table -> table.add("Own", left.remove(), target));
  }

  private static Benchmark halfOfPeer(double own, double peer) {
    return new Benchmark("ratio", 1, table -> {
      table.add("Ratio", own, Target.ratioAtMost(0.5));
      table.add("Ratio", Profiler.PEER, peer);
    });
  }

  private static void expect(int status, String text, Benchmark... benchmarks) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    System.setOut(new PrintStream(output, true));
    int actual = Benchmark.runAll(List.of(benchmarks));
    if (actual != status || !output.toString().contains(text)) {
      throw new AssertionError("Expected status %d and \"%s\", but got %d and:%s".formatted(
          status, text, actual, output));
    }
  }
}
