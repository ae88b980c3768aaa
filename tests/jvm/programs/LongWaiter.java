import java.util.concurrent.locks.LockSupport;

/** Among many idle threads, one waits long, computes, and waits in two places of equal depth. */
public final class LongWaiter {
  public static void main(String[] args) throws InterruptedException {
    for (int i = 0; i < 100; i++) {
      Thread idle = new Thread(LongWaiter::idle, "idle");
      idle.setDaemon(true);
      idle.start();
    }
    Cpu.now();
    Cpu.onThread("worker", () -> {
      Cpu.fact("first", first());
      long start = System.nanoTime();
      Cpu.burn(200);
      Cpu.fact("burnt", System.nanoTime() - start);
      long second = second();
      long third = third();
      Cpu.fact("second", second);
      Cpu.fact("third", third);
    });
  }

  static long first() {
    return sleep(2000);
  }

  static long second() {
    return sleep(800);
  }

  static long third() {
    return sleep(800);
  }

  private static long sleep(long milliseconds) {
    long start = System.nanoTime();
    try {
      Thread.sleep(milliseconds);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return System.nanoTime() - start;
  }

  private static void idle() {
    while (true) LockSupport.park();
  }
}
