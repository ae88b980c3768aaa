/**
 * Uses the heap in the way that the first argument names, from step 1 until step 2. Each habit goes
 * by the amount that it allocates, so a busy machine changes nothing in the heap.
 */
public final class HeapHabits {
  private static final int MEGABYTE = 1 << 20;
  static volatile Object sink;
  static Object[] kept = new Object[0];

  private HeapHabits() {}

  /** A chain of 24-byte objects, with any header. It takes a collector long to follow. */
  static Object chain(int bytes) {
    Object[] head = null;
    for (int size = 0; size < bytes; size += 24) head = new Object[] {head, null}; // chain
    return head;
  }

  static void discard(int megabytes) {
    for (int i = 0; i < megabytes * 1024; i++) sink = new byte[1008]; // discard
  }

  static Object retain(int kilobytes) {
    Object[] blocks = new Object[kilobytes];
    for (int i = 0; i < kilobytes; i++) blocks[i] = new byte[1008]; // retain
    return blocks;
  }

  static void tidyUp() {
    System.gc(); // tidyUp
  }

  /** Keeps the last `capacity` of that many megabytes, and discards eight times as much. */
  static void fill(int megabytes, int capacity) throws InterruptedException {
    kept = new Object[capacity];
    for (int i = 0; i < megabytes; i++) {
      kept[i % capacity] = retain(1024);
      discard(8);
      Thread.sleep(Integer.getInteger("rest", 0));
    }
  }

  static void prepare(int megabytes) {
    kept = new Object[megabytes * 16];
    for (int i = 0; i < kept.length; i++) kept[i] = chain(MEGABYTE / 16);
  }

  /** Replaces the data that it keeps, piece by piece, so each piece outlives young collections. */
  static void churn(int megabytes) {
    for (int i = 0; i < megabytes * 16; i++) kept[i % kept.length] = chain(MEGABYTE / 16);
  }

  public static void main(String[] args) throws InterruptedException {
    int amount = Integer.parseInt(args[1]);
    int live = Integer.parseInt(args[2]);
    if (!args[0].equals("fill"))
      prepare(live);
    Commanded.await(1);
    if (args[0].equals("fill"))
      fill(amount, live);
    if (args[0].equals("churn"))
      churn(amount);
    if (args[0].equals("discard"))
      discard(amount);
    for (int i = 0; args[0].equals("collect") && i < amount; i++) {
      Cpu.burn(10);
      tidyUp();
    }
    Commanded.await(2);
  }
}
