import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.concurrent.locks.LockSupport;

/**
 * A service whose loop stays idle until the file "work" exists, and then computes for ever. The
 * argument says how the loop is entered: "early", "deep" under 3,000 frames, or "late" in step 1.
 */
public final class IdleLoop {
  private IdleLoop() {}

  static final class Service implements Runnable {
    static volatile boolean isEntered;

    @Override
    public void run() {
      isEntered = true;
      while (!hasWork()) {
        pause(depth);
      }
      for (long round = 0;; round++) {
        long x = round;
        for (int i = 0; i < 1000; i++) x = Helper.mix(x) + i;
        Cpu.sink = x;
        if (round == 5000)
          System.out.println("working");
      }
    }
  }

  /** Its frame stays on the stack too, but has left its loop behind. */
  static final class Starter {
    static int count(int x) {
      return x + 1;
    }

    static void prepareAndRun(Runnable service) {
      int x = 0;
      for (int i = 0; i < 10; i++) x = count(x);
      service.run();
    }
  }

  static final class Helper {
    static long mix(long x) {
      return x * x;
    }
  }

  private static int depth;

  static boolean hasWork() {
    return Files.exists(Paths.get("work"));
  }

  static void pause(int frames) {
    if (frames == 0) {
      LockSupport.parkNanos(20_000_000);
    } else {
      pause(frames - 1);
    }
  }

  static void serve() {
    Starter.prepareAndRun(new Service());
  }

  static void awaitEntry() {
    while (!Service.isEntered) Thread.yield();
  }

  /** Each step calls Starter.count a hundred times. */
  static void takeSteps(int first) {
    for (int step = first;; step++) {
      Commanded.await(step);
      for (int i = 0; i < 100; i++) Starter.count(i);
    }
  }

  public static void main(String[] args) {
    boolean isLate = args[0].equals("late");
    depth = args[0].equals("deep") ? 3000 : 0;
    if (isLate)
      Commanded.await(1);
    new Thread(IdleLoop::serve).start();
    awaitEntry();
    takeSteps(isLate ? 2 : 1);
  }
}
