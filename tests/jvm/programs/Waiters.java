import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;

/** One thread sleeps 70% and spins 30%, while others wait in one way each. */
public final class Waiters {
  private static final Object HELD = new Object();

  public static void main(String[] args) throws Exception {
    ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    Cpu.now();
    synchronized (HELD) {
      awaitState(daemon("blocked", Waiters::enter), Thread.State.BLOCKED);
      awaitState(daemon("parked", Waiters::park), Thread.State.WAITING);
      awaitState(daemon("waiting", Waiters::await), Thread.State.WAITING);
      awaitAccept(daemon("io", server::accept));
      System.out.println("ready");
      Cpu.onThread("worker", () -> alternate(Integer.parseInt(args[0])));
    }
  }

  private static void awaitState(Thread thread, Thread.State state) throws InterruptedException {
    while (thread.getState() != state) Thread.sleep(1);
  }

  private static void awaitAccept(Thread thread) throws InterruptedException {
    while (true) {
      StackTraceElement[] stack = thread.getStackTrace();
      if (stack.length > 0 && stack[0].getMethodName().matches("accept|socketAccept")
          && stack[0].isNativeMethod())
        return;
      Thread.sleep(1);
    }
  }

  static void alternate(int rounds) {
    long slept = 0;
    long spun = 0;
    for (int i = 0; i < rounds; i++) {
      long start = System.nanoTime();
      rest();
      long middle = System.nanoTime();
      spin(middle + 30 * Cpu.MILLISECOND);
      slept += middle - start;
      spun += System.nanoTime() - middle;
    }
    Cpu.fact("slept", slept);
    Cpu.fact("spun", spun);
    Cpu.fact("cpu", Cpu.now());
  }

  static void rest() {
    try {
      Thread.sleep(70);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static void spin(long until) {
    while (System.nanoTime() < until) Cpu.sink++;
  }

  static Object enter() {
    synchronized (HELD) {
      return null;
    }
  }

  static Object park() {
    while (true) LockSupport.park();
  }

  static Object await() throws InterruptedException {
    Object nobody = new Object();
    synchronized (nobody) {
      while (true) nobody.wait();
    }
  }

  static Thread daemon(String name, Callable<?> work) {
    Thread thread = new Thread(new java.util.concurrent.FutureTask<>(work), name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
