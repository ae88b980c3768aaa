import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;

/**
 * Starts and ends threads, virtual ones too, that wait for each other and run a class that is soon
 * unloaded. Each new class deoptimizes the code that inlined the one before.
 */
final class Churn implements Callable<Long> {
  private int classes;
  private long collectedAt = System.nanoTime();

  @Override
  public Long call() throws Exception {
    String number = Integer.toString(100_000 + ++classes % 100_000).substring(1);
    String bytes = ClassChurn.classFile("Victim00000.class").replace("00000", number);
    Class<?> victim = Loader.define(bytes.getBytes(StandardCharsets.ISO_8859_1));
    LongUnaryOperator work = (LongUnaryOperator) victim.getConstructor().newInstance();

    AtomicLong sum = new AtomicLong();
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 8; i++) threads.add(start(i % 2 == 0, () -> descend(30, work, sum)));
    for (Thread thread : threads) thread.join();
    // A slow machine has few rounds, and must still unload classes during a brief soak.
    if (classes % 40 == 2 || System.nanoTime() - collectedAt > 2000 * Cpu.MILLISECOND) {
      System.gc();
      collectedAt = System.nanoTime();
    }
    return sum.get();
  }

  private static void descend(int depth, LongUnaryOperator work, AtomicLong sum) {
    if (depth > 0)
      descend(depth - 1, work, sum);
    if (depth % 10 == 0)
      Thread.yield();
    synchronized (sum) {
      for (int i = 0; i < 60; i++) sum.addAndGet(work.applyAsLong(i + depth));
    }
  }

  private static Thread start(boolean virtual, Runnable task) throws ReflectiveOperationException {
    for (Method method : Thread.class.getMethods()) {
      if (virtual && method.getName().equals("startVirtualThread"))
        return (Thread) method.invoke(null, task);
    }
    Thread thread = new Thread(task);
    thread.start();
    return thread;
  }
}
