/** C2 unrolls the loop, and its debug records give most of the divisions to the loop's line. */
public final class UnrolledRemainders {
  private static volatile int buckets = 1021;

  public static void main(String[] args) {
    int[] hashes = new java.util.Random(1).ints(1024).toArray();
    Cpu.repeat(400, () -> Cpu.sink = sum(hashes, buckets));
  }

  static int sum(int[] hashes, int by) {
    int sum = 0;
    for (int hash : hashes) {
      sum += hash % by;
    }
    return sum;
  }
}
