/** Goes back and forth between Java and a native call that a pending signal would fail. */
public final class BriefNativeCalls {
  private BriefNativeCalls() {}

  interface Call {
    /** Returns 1 if it was interrupted. */
    int make() throws Throwable;
  }

  public static void main(String[] args) throws Throwable {
    Cpu.burn(100); // The agent settles on its clock before the library is there.
    System.loadLibrary("plain_poll");
    alternate(() -> BlockingCalls.pollWithoutRetry(1, 0));
  }

  static void alternate(Call call) throws Throwable {
    long interrupted = 0;
    long start = Cpu.now();
    for (int i = 0; i < 1_000_000 || i % 1000 != 0 || Cpu.now() - start < 5e8; i++) {
      compute();
      interrupted += call.make();
    }
    Cpu.fact("used", Cpu.now() - start);
    Cpu.fact("interrupted", interrupted);
  }

  private static void compute() {
    long x = Cpu.sink;
    for (int i = 0; i < 100; i++) x = x * x + i;
    Cpu.sink = x;
  }
}
