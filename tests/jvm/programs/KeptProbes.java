/** Calls a tiny method of its own class from a loop that never ends. */
public final class KeptProbes {
  private KeptProbes() {}

  static long tiny(long x) {
    return x * 31 + 1;
  }

  static void spin() {
    while (true) {
      long x = Cpu.sink;
      for (int i = 0; i < 1000; i++) x = tiny(x);
      Cpu.sink = x;
    }
  }

  static void takeStep() {}

  public static void main(String[] args) {
    new Thread(KeptProbes::spin).start();
    for (int step = 1;; step++) {
      Commanded.await(step);
      takeStep();
    }
  }
}
