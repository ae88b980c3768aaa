import java.util.Arrays;

/**
 * Reads the clock in a loop below DEPTH compiled frames, and prints the mean gap in nanoseconds.
 * Nearly all gaps are samples. The longest hundredth is left out, as the thread was descheduled.
 * Arguments: DEPTH, and for an empty handler its clock.
 */
public final class Gaps {
  private static final long INTERVAL = 100_000;
  private static final long SHORTEST_GAP = 1_000;
  private static final long[] GAPS = new long[10_000];

  public static void main(String[] args) {
    int depth = Integer.parseInt(args[0]);
    if (args.length > 1) {
      System.loadLibrary("empty_handler");
      if (!startEmptyHandler(INTERVAL, args[1].equals("perf-user"))) {
        throw new IllegalStateException("perf is not available");
      }
    }
    // The JIT must see both ways out of every branch, or the measured call would deoptimize.
    for (int i = 0; i < 30_000; i++) descend(3, i % 10 == 0 ? 1 : 0);
    descend(depth, GAPS.length);
    Arrays.sort(GAPS);
    System.out.println(Arrays.stream(GAPS, 0, GAPS.length * 99 / 100).average().orElseThrow());
  }

  static int descend(int frames, int gaps) {
    return frames > 1 ? descend(frames - 1, gaps) + 1 : collect(gaps);
  }

  static int collect(int gaps) {
    int found = 0;
    long last = System.nanoTime();
    while (found < gaps) {
      long now = System.nanoTime();
      if (now - last > SHORTEST_GAP)
        GAPS[found++] = now - last;
      last = now;
    }
    return found;
  }

  static native boolean startEmptyHandler(long interval, boolean userOnly);
}
