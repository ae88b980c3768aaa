/** Spends its time on two lines of one method, three parts to one, and says which they are. */
public final class HotLines {
  private static int firstLine;
  private static int secondLine;

  public static void main(String[] args) {
    for (int i = 0; i < 20_000; i++) work(20, false);
    work(20, true);
    // Each loop outlasts several samples, so the shares are not left to chance.
    Cpu.repeat(400, () -> work(10_000_000, false));
    Cpu.fact("first", firstLine);
    Cpu.fact("second", secondLine);
  }

  static void work(int steps, boolean noteLines) {
    long x = Cpu.sink;
    if (noteLines)
      firstLine = nextLine();
    for (int i = 0, end = 3 * steps; i < end; i++) x = x * x + i;
    if (noteLines)
      secondLine = nextLine();
    for (int i = 0, end = steps; i < end; i++) x = x * x + i;
    Cpu.sink = x;
  }

  private static int nextLine() {
    return new Throwable().getStackTrace()[1].getLineNumber() + 1;
  }
}
