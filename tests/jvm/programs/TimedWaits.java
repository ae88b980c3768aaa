/** Calls Object.wait a known number of times, on known classes and with known timeouts. */
public class TimedWaits {
  static class Red {}

  static class Blue {}

  static class Lost {}

  static void waitOn(Object monitor, int times, int millis) throws InterruptedException {
    synchronized (monitor) {
      for (int i = 0; i < times; i++) monitor.wait(millis);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    waitOn(new Red(), 30, 2);
    waitOn(new Blue(), 10, 3);
    waitOn(new Blue(), 20, 1);
    waitOn(new Lost(), 7, 2);
    // The waits alone may give cpu no sample, and a page with one event has no menu of events.
    Cpu.burn(200);
  }
}
