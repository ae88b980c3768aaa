/**
 * Nearly all its time is in `hash`. C2 inlines the boxing in `publish` last, and gives its place to
 * instructions that it makes after that, such as those of the unrolled loop.
 */
public class StrayRecords {
  static int rounds;
  static long sum;
  static Long published;

  static long hash(long value) {
    for (int i = 0; i < rounds; i++) value = (value ^ (value >>> 7)) * 31 + i;
    return value;
  }

  static void publish(long value) {
    published = value;
  }

  static void serve() {
    sum = hash(sum);
    publish(sum);
  }

  public static void main(String[] args) {
    rounds = 1000;
    for (int i = 0; i < 30_000; i++) serve();
    rounds = 200_000;
    for (int i = 0; i < 2000; i++) serve();
  }
}
