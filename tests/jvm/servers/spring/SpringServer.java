import com.acme.OrderService;
import java.util.Collections;
import java.util.List;

/** Step 1 sends 800 orders to Spring Boot, beside other requests. The arguments are Spring's. */
public final class SpringServer {
  private SpringServer() {}

  private static void load(int port, int orders) throws InterruptedException {
    OrderService.INNER.clear();
    OrderService.OUTER.clear();
    Thread other = new Thread(() -> {
      for (int i = 0; i < orders / 2; i++) Client.send("GET", port, "/stock/hunter" + i);
    });
    other.start();
    for (int id = 0; id < orders; id++) Client.send("GET", port, "/orders/" + id + "?key=hunter");
    other.join();
    Client.send("GET", port, "/hunter/2");
    OrderService.LEFT.acquire(orders + orders / 2 + 1);
  }

  private static void printPercentiles(String name, List<Long> times) {
    Collections.sort(times);
    for (int rank : new int[] {50, 90, 99, 100}) {
      System.out.println(name + rank + "=" + times.get(times.size() * rank / 100 - 1));
    }
  }

  public static void main(String[] args) throws InterruptedException {
    int port = OrderService.serve(args);
    load(port, 98);
    if (Boolean.getBoolean("busy")) {
      System.out.println("ready");
      for (int round = 0; round < 100; round++) load(port, 400);
    }
    Commanded.await(1);
    load(port, 800);
    printPercentiles("inner", OrderService.INNER);
    printPercentiles("outer", OrderService.OUTER);
    Commanded.await(2);
    System.exit(0);
  }
}
