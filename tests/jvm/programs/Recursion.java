/** Works below the given number of frames, for 200 ms or the milliseconds that follow it. */
public final class Recursion {
  private static long milliseconds = 200;

  public static void main(String[] args) {
    if (args.length > 1)
      milliseconds = Long.parseLong(args[1]);
    descend(Integer.parseInt(args[0]));
  }

  static void descend(int frames) {
    if (frames > 1) {
      descend(frames - 1);
    } else {
      Cpu.burn(milliseconds);
    }
  }
}
