import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;

/**
 * Runs real programs side by side, in rounds that must all give the first one's result. It says
 * "ready" after their first rounds, and ends when the file "stop" exists and each has had a second.
 */
public final class Soak {
  private Soak() {}

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    Map<String, Callable<Long>> programs = new LinkedHashMap<>();
    programs.put("javac", new Compilation());
    programs.put("h2", new Database());
    programs.put("lucene", new Search());
    programs.put("tomcat", new Website());
    programs.put("churn", new Churn());

    CountDownLatch begun = new CountDownLatch(programs.size());
    CountDownLatch ended = new CountDownLatch(programs.size());
    programs.forEach((name, program) -> new Thread(() -> {
      repeat(name, program, begun);
      ended.countDown();
    }, name).start());
    begun.await();
    long unloadedBefore = Loader.unloadedClasses();
    System.out.println("ready");
    ended.await();
    Cpu.fact("unloaded", Loader.unloadedClasses() - unloadedBefore);
    Cpu.fact("code-cache-percent", peakOfCodeCache());
    System.exit(0);
  }

  /** How full the fullest part of the code cache has been, in percent. */
  private static long peakOfCodeCache() {
    long percent = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().startsWith("Code"))
        percent = Math.max(percent, 100 * pool.getPeakUsage().getUsed() / pool.getUsage().getMax());
    }
    return percent;
  }

  private static void repeat(String name, Callable<Long> program, CountDownLatch begun) {
    try {
      long first = program.call();
      begun.countDown();
      do {
        long result = program.call();
        if (result != first)
          throw new AssertionError(name + " gave " + result + ", and at first " + first);
      } while (!Files.exists(Paths.get("stop")));
      System.out.println("result of " + name + "=" + first);
    } catch (Exception e) {
      throw new AssertionError(name + " failed", e);
    }
  }
}
