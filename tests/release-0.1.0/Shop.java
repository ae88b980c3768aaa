/** The program in the recordings beside this file. It has something for every event. */
public final class Shop {
  private static final Object TILL = new Object();
  private static final long[][] STOCK = new long[400][];
  private static volatile long sink = 7;

  private Shop() {}

  public static void main(String[] args) throws InterruptedException {
    Thread clerk = new Thread(new Clerk(), "clerk");
    synchronized (TILL) {
      clerk.start();
      Thread.sleep(1100);
    }
    clerk.join();
    for (int i = 0; i < STOCK.length; i++) {
      STOCK[i] = order();
      sink += order().length + price(sink | 3);
    }
    System.gc();
  }

  static long[] order() {
    return new long[2000];
  }

  static long price(long by) {
    long sum = 0;
    for (int i = 0; i < 100_000; i++) sum = (Long.MAX_VALUE - i - sum) / by;
    return sum & 0xff;
  }

  private static final class Clerk implements Runnable {
    @Override
    public void run() {
      synchronized (TILL) {
        sink += price(5);
      }
    }
  }
}
