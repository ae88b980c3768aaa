import java.io.IOException;
import java.io.InputStream;

/**
 * A batch job with fixed work. The size of its jar's file `rules` says how much `validate` does.
 */
public final class Invoices {
  private static volatile long sink;

  public static void main(String[] args) throws IOException {
    try (InputStream rules = Invoices.class.getResourceAsStream("/rules")) {
      int count = rules.read(new byte[10]);
      for (int invoice = 0; invoice < 100; invoice++) {
        validate(count);
        print();
      }
    }
  }

  private static void validate(int rules) {
    long x = sink;
    for (int i = 0; i < 600_000 * rules; i++) x = x * x + i;
    sink = x;
  }

  private static void print() {
    long x = sink;
    for (int i = 0; i < 2_000_000; i++) x = x * x + i;
    sink = x;
  }
}
