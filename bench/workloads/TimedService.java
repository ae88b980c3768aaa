import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * A service whose loop is idle between jobs. Does the job that each line names, and prints its
 * time.
 */
public final class TimedService {
  static Object sink;

  static final class Work {
    static long mix(long x, int i) {
      return x * 31 + (i ^ x >>> 7);
    }

    static void allocateAndPark() {
      for (int i = 0; i < 200_000; i++) {
        sink = new int[16];
        LockSupport.unpark(Thread.currentThread());
        LockSupport.park();
      }
    }

    static void yieldOften() {
      for (int i = 0; i < 50_000; i++) Thread.yield();
    }
  }

  public static void main(String[] args) throws Exception {
    // By reflection, as the benchmarks also compile for JDK 17.
    var virtual = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
                      .invoke(null);
    BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
    for (String job = jobs.readLine(); job != null; job = jobs.readLine()) {
      long start = System.nanoTime();
      if (job.equals("loop")) {
        long x = start;
        for (int i = 0; i < 10_000_000; i++) x = Work.mix(x, i);
        sink = x;
      } else if (job.equals("park")) {
        Work.allocateAndPark();
      } else {
        virtual.submit(Work::yieldOften).get();
      }
      System.out.println(System.nanoTime() - start);
    }
  }
}
