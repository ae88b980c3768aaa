import java.io.IOException;

/**
 * From the next byte of the input to its end, reads the clock in a loop. Prints the longest gap.
 */
final class PauseWatch {
  private static volatile boolean done;

  private PauseWatch() {}

  /** In nanoseconds. `work` runs between two readings. */
  static void run(Runnable work) throws IOException, InterruptedException {
    System.out.println("ready");
    System.in.read();
    Thread watcher = new Thread(() -> System.out.println(longestGap(work)), "watcher");
    watcher.start();
    System.in.readAllBytes();
    done = true;
    watcher.join();
  }

  private static long longestGap(Runnable work) {
    long longest = 0;
    for (long last = System.nanoTime(); !done;) {
      work.run();
      long now = System.nanoTime();
      longest = Math.max(longest, now - last);
      last = now;
    }
    return longest;
  }
}
