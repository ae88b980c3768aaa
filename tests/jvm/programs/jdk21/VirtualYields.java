import java.util.ArrayList;
import java.util.List;

/** Virtual threads that allocate and yield for ever. */
public final class VirtualYields {
  static volatile Object sink;

  private VirtualYields() {}

  public static void main(String[] args) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 4; i++)
      threads.add(Thread.ofVirtual().name("yielder").start(VirtualYields::loop));
    System.out.println("ready");
    for (Thread thread : threads) thread.join();
  }

  private static void loop() {
    while (true) {
      sink = new byte[1000];
      Thread.yield();
    }
  }
}
