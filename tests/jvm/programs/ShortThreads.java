import java.util.concurrent.atomic.AtomicLong;

/** Two thousand threads live 2 ms each, and one lives long. */
public final class ShortThreads {
  private static final AtomicLong BRIEF = new AtomicLong();
  private static final AtomicLong LIVED = new AtomicLong();

  public static void main(String[] args) throws InterruptedException {
    Cpu.now();
    Cpu.fact("lasting", lasting());
    for (int i = 0; i < 2000; i++) Cpu.onThread("brief", ShortThreads::brief);
    Cpu.fact("brief", BRIEF.get());
    Cpu.fact("lived", LIVED.get());
  }

  static long lasting() {
    return Cpu.burn(500);
  }

  static void brief() {
    BRIEF.addAndGet(Cpu.burn(2));
    LIVED.addAndGet(Cpu.now());
  }
}
