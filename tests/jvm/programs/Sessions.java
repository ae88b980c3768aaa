import java.util.HashMap;
import java.util.Map;

/** Remembers every visitor, and forgets none: 8 MB a second, for a minute. */
public final class Sessions {
  private static final Map<Integer, byte[]> OPEN = new HashMap<>();

  static void logIn(int visitor) {
    OPEN.put(visitor, new byte[80_000]);
  }

  public static void main(String[] args) throws InterruptedException {
    System.out.println("ready");
    for (int visitor = 0; visitor < 6000; visitor++) {
      logIn(visitor);
      Thread.sleep(10);
    }
  }
}
