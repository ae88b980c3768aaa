import java.util.ArrayList;
import java.util.List;

/** Keeps 40 MB, among ten times as much garbage. With an argument, it then waits to be stopped. */
public final class Leaky {
  private static final List<long[]> KEPT = new ArrayList<>();
  static Object sink;

  public static void main(String[] args) throws InterruptedException {
    if (args.length > 0)
      Commanded.await(1);
    for (int i = 0; i < 40_000; i++) {
      leak();
      for (int j = 0; j < 10; j++) litter();
      // Past the agent's rate limit, a few heavy samples would decide the total.
      if (i % 150 == 0)
        Thread.sleep(1);
    }
    sink = null;
    Thread.sleep(200);
    if (args.length > 0)
      Commanded.await(2);
  }

  static void leak() {
    KEPT.add(new long[123]);
  }

  static void litter() {
    sink = new int[246];
  }
}
