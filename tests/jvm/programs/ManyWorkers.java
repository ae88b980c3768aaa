import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;

/** Thirty threads work briefly at the same time. It says what they and the process used. */
public final class ManyWorkers {
  public static void main(String[] args) throws InterruptedException {
    OperatingSystemMXBean system =
        (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    Cpu.now();
    AtomicLong worked = new AtomicLong();
    Thread[] workers = new Thread[30];
    for (int i = 0; i < workers.length; i++) {
      workers[i] = new Thread(() -> worked.addAndGet(Cpu.burn(20)), "worker");
      workers[i].start();
    }
    for (Thread worker : workers) worker.join();
    Cpu.fact("worked", worked.get());
    Cpu.fact("process", system.getProcessCpuTime());
  }
}
