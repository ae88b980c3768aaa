/**
 * Computes for the given milliseconds on a thread of the given name. A thread "after NAME" then
 * works a little, so a recording that has that thread has all of the first. Then it waits for ever.
 */
public final class WorksThenWaits {
  public static void main(String[] args) throws InterruptedException {
    Cpu.now();
    Cpu.onThread(args[0], () -> work(Long.parseLong(args[1])));
    Cpu.onThread("after " + args[0], () -> Cpu.burn(30));
    System.out.println("ready");
    Thread.sleep(Long.MAX_VALUE);
  }

  /** Prints all the CPU time that this thread has used. */
  static void work(long milliseconds) {
    Cpu.burn(milliseconds);
    Cpu.fact("worked", Cpu.now());
  }
}
