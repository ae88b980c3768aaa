import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A service with a hot loop, an idle loop, virtual threads where the JDK has them, and a Java
 * agent. At each step all of them compute a known answer. At odd steps the agent redefines a class
 * first.
 */
public final class SteadyService {
  private static Instrumentation instrumentation;

  private SteadyService() {}

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  static final class Version {
    static String get() {
      return "version 000";
    }
  }

  static final class Hot {
    static final AtomicLong ROUNDS = new AtomicLong();
    static volatile long answer;

    static Object loop() {
      while (true) {
        long x = 1;
        for (int i = 0; i < 10_000; i++) x = x * 31 + i;
        answer = x;
        ROUNDS.incrementAndGet();
      }
    }
  }

  static final class Idle {
    static final BlockingQueue<Integer> JOBS = new LinkedBlockingQueue<>();
    static final BlockingQueue<Long> ANSWERS = new LinkedBlockingQueue<>();

    static Object loop() throws InterruptedException {
      while (true) {
        long x = 1;
        for (int i = JOBS.take(); i > 0; i--) x = x * 31 + i;
        ANSWERS.add(x);
      }
    }
  }

  static final class Yielder implements Callable<Long> {
    @Override
    public Long call() {
      long x = 1;
      for (int i = 0; i < 1000; i++) {
        x = x * 31 + new int[i].length;
        if (i % 100 == 0)
          Thread.yield();
      }
      return x;
    }
  }

  public static void main(String[] args) throws Exception {
    Waiters.daemon("hot", Hot::loop);
    Waiters.daemon("idle", Idle::loop);
    ExecutorService threads = virtualThreadsOrOne();
    for (int step = 0;; step++) {
      if (step % 2 == 1)
        redefine(step);
      Idle.JOBS.add(200_000);
      long yielded = threads.submit(new Yielder()).get();
      for (long rounds = Hot.ROUNDS.get(); Hot.ROUNDS.get() < rounds + 100;) Thread.sleep(1);
      System.out.println("answers " + Hot.answer + " " + Idle.ANSWERS.take() + " " + yielded);
      System.out.println(Version.get());
      Commanded.await(step + 1);
    }
  }

  private static ExecutorService virtualThreadsOrOne() throws ReflectiveOperationException {
    for (Method method : Executors.class.getMethods()) {
      if (method.getName().equals("newVirtualThreadPerTaskExecutor")) {
        return (ExecutorService) method.invoke(null);
      }
    }
    return Executors.newSingleThreadExecutor();
  }

  private static void redefine(int version) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (InputStream in = Version.class.getResourceAsStream("SteadyService$Version.class")) {
      for (int next = in.read(); next >= 0; next = in.read()) bytes.write(next);
    }
    String changed = new String(bytes.toByteArray(), StandardCharsets.ISO_8859_1)
                         .replace("version 000", String.format("version %03d", version));
    instrumentation.redefineClasses(
        new ClassDefinition(Version.class, changed.getBytes(StandardCharsets.ISO_8859_1)));
  }
}
