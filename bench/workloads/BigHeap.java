/**
 * Holds 2 GB in small objects, and watches for pauses while it allocates too little to need one.
 */
public final class BigHeap {
  private static final class Node {
    final Node next;
    long first;
    long second;

    Node(Node next) {
      this.next = next;
    }
  }

  private static final Node[] LISTS = new Node[1000];
  private static long turns;

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 64_000_000; i++) grow(i);
    System.gc();
    PauseWatch.run(() -> {
      if (++turns % 32 == 0)
        grow(0);
    });
  }

  private static void grow(int list) {
    LISTS[list % LISTS.length] = new Node(LISTS[list % LISTS.length]);
  }
}
