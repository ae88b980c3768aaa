package java.lang;

import jloupe.Unsafe;

/**
 * What instrumented methods call. Every class loader and module sees this package. The class cannot
 * be unloaded, so a change in what it offers needs a new name.
 *
 * <p>The call trees are outside the heap, as src/agent/sources/calls/trees/tree_layout.h lays them
 * out. They have all addresses that an offset of 32 bits can reach, so no token leads to other
 * memory. Only native methods are called from here, since any other could have probes.
 */
public final class JloupeProbe1 {
  private static final int THREAD_SLOTS = 64;
  private static final int LAST_THREAD_SLOT = 0xffff;

  private static final int TREE_OWNER = 0;
  private static final int TREE_CURRENT = 8;
  private static final int TREE_EXPECTED_SUPER = 12;
  private static final int TREE_STAMP = 16;
  private static final int TREE_TABLE = 20;
  private static final int TREE_LAST_SLOT = 24;
  private static final int TREE_MODE = 28;

  private static final int NODE_KEY = 0;
  private static final int NODE_CALLS = 8;
  private static final int NODE_TREE = 16;
  private static final int NODE_HAS_FOLDED = 20;

  // In a tree's mode.
  private static final int TIMED = 1;
  private static final int FOLDING = 2;

  // In the low bits of a node's offset.
  private static final int IN_SUPER_CALL = 1;
  private static final int FLAT = 2;

  private static final int CALIBRATION_CALLER = 1;
  private static final int CALIBRATION_CALLEE = 2;
  private static final int CALIBRATION_ALLOCATOR = 3;
  private static final int CALIBRATION_ALLOCATION = 4;

  private static final Unsafe U = Unsafe.getUnsafe();
  private static final long THREAD_ID = offsetOfThreadId();
  private static final long BASE = baseAddress();

  private static volatile boolean isOn;

  private JloupeProbe1() {}

  private static long offsetOfThreadId() {
    try {
      return U.objectFieldOffset(Thread.class.getDeclaredField("tid"));
    } catch (NoSuchFieldException e) {
      throw new InternalError(e);
    }
  }

  /** Returns the token for the method's other probes: the tree's stamp and the caller's node. */
  public static long enter(int method) {
    return open(method, 0, 1);
  }

  public static long enterConstructor(int method, int key) {
    return open(method, key, 1);
  }

  public static void exit(long token) {
    long tree = at((int) (token >>> 32));
    if (isLive(token, tree)) {
      if ((U.getInt(null, tree + TREE_MODE) & TIMED) != 0) {
        charge(tree);
      }
      U.putInt(null, tree + TREE_CURRENT, (int) token);
    }
  }

  /**
   * No handler may cover the call of super(), so a constructor can end there unnoticed. Until the
   * call returns, only the constructor with this key is taken to be its callee without a check.
   */
  public static void beforeSuper(long token, int key) {
    long tree = at((int) (token >>> 32));
    if (isLive(token, tree)) {
      U.putInt(null, tree + TREE_EXPECTED_SUPER, key);
      U.putInt(null, tree + TREE_CURRENT, U.getInt(null, tree + TREE_CURRENT) | IN_SUPER_CALL);
    }
  }

  public static void afterSuper(long token) {
    long tree = at((int) (token >>> 32));
    if (isLive(token, tree)) {
      U.putInt(null, tree + TREE_CURRENT, U.getInt(null, tree + TREE_CURRENT) & ~IN_SUPER_CALL);
    }
  }

  public static void caught(long token, int method) {
    long tree = at((int) (token >>> 32));
    if (isLive(token, tree) && (U.getInt(null, tree + TREE_CURRENT) & IN_SUPER_CALL) != 0) {
      exit(token);
      open(method, 0, 0);
    }
  }

  public static void allocated(int site) {
    count(site, 1);
  }

  /** Counts the arrays at one level inside a new array of arrays. */
  public static void allocatedNested(Object array, int level, int site) {
    long arrays = 1;
    for (int i = 0; i < level; i++) {
      Object[] elements = (Object[]) array;
      if (elements.length == 0) {
        return;
      }
      arrays *= elements.length;
      array = elements[0];
    }
    count(site, arrays);
  }

  // The count comes last: a StackOverflowError from here means that the method never ran.
  private static long open(int method, int key, int calls) {
    long thread = U.getLong(Thread.currentThread(), THREAD_ID);
    long tree = cachedTreeOf(thread);
    int caller = U.getInt(null, tree + TREE_CURRENT);
    int callee = findCallee(thread, tree, caller, method, key);
    if (callee == 0) {
      callee = isOn ? findSlowly(thread, method, key, calls) : 0;
      if (callee == 0) {
        return 0;
      }
      tree = at(U.getInt(null, at(callee) + NODE_TREE));
      caller = U.getInt(null, tree + TREE_CURRENT);
    }
    long token = (long) U.getInt(null, tree + TREE_STAMP) << 32 | caller & 0xffffffffL;
    long count = U.getLong(null, at(callee) + NODE_CALLS) + calls;
    if ((U.getInt(null, tree + TREE_MODE) & TIMED) != 0) {
      charge(tree);
    }
    if (key != 0) {
      U.putInt(null, tree + TREE_EXPECTED_SUPER, 0);
    }
    U.putInt(null, tree + TREE_CURRENT, callee);
    U.putLong(null, at(callee) + NODE_CALLS, count);
    return token;
  }

  private static void count(int site, long objects) {
    long thread = U.getLong(Thread.currentThread(), THREAD_ID);
    long tree = cachedTreeOf(thread);
    int node = findCallee(thread, tree, U.getInt(null, tree + TREE_CURRENT), site, 0);
    if (node == 0 && isOn) {
      node = findSlowly(thread, site, 0, objects);
    }
    if (node != 0) {
      U.putLong(null, at(node) + NODE_CALLS, U.getLong(null, at(node) + NODE_CALLS) + objects);
    }
  }

  // Drops the flags of a node, and the lap of a stamp.
  private static long at(int offset) {
    return BASE + (offset & 0xffffffc0L);
  }

  private static boolean isLive(long token, long tree) {
    int stamp = (int) (token >>> 32);
    return stamp != 0 && U.getInt(null, tree + TREE_STAMP) == stamp;
  }

  private static long cachedTreeOf(long thread) {
    return at(U.getInt(null, BASE + THREAD_SLOTS + ((thread & LAST_THREAD_SLOT) << 2)));
  }

  // 0 if only the agent can tell.
  private static int findCallee(long thread, long tree, int caller, int site, int key) {
    if (U.getLong(null, tree + TREE_OWNER) != ~thread) {
      return 0;
    }
    if ((caller & IN_SUPER_CALL) != 0) {
      if (key == 0 || U.getInt(null, tree + TREE_EXPECTED_SUPER) != key) {
        return 0;
      }
      caller &= ~IN_SUPER_CALL;
    }
    if ((caller & FLAT) == 0) {
      int node = find(tree, caller, site);
      if (node != 0 || (U.getInt(null, tree + TREE_MODE) & FOLDING) == 0) {
        return node;
      }
      U.putInt(null, at(caller) + NODE_HAS_FOLDED, 1);
    }
    return find(tree, 0, site);
  }

  private static int find(long tree, int parent, int site) {
    long key = (long) parent << 32 | site;
    long table = at(U.getInt(null, tree + TREE_TABLE));
    long lastSlot = U.getInt(null, tree + TREE_LAST_SLOT) & 0xffffffL;
    for (long slot = parent * 0x9e3779b1 + site * 0x85ebca6b >>> 8;; slot++) {
      int node = U.getInt(null, table + ((slot & lastSlot) << 2));
      if (node == 0 || U.getLong(null, at(node) + NODE_KEY) == key) {
        return node;
      }
    }
  }

  private static native long baseAddress();

  /** 0 if there is no node. The amount is then counted elsewhere, or the recording has ended. */
  private static native int findSlowly(long thread, int site, int key, long amount);

  /** Gives the time since the tree's last probe to its current node. */
  private static native void charge(long tree);

  private static void calibrate(int rounds) {
    long token = enter(CALIBRATION_CALLER);
    for (int i = 0; i < rounds; i++) {
      exit(enter(CALIBRATION_CALLEE));
    }
    exit(token);
    token = enter(CALIBRATION_ALLOCATOR);
    for (int i = 0; i < rounds; i++) {
      allocated(CALIBRATION_ALLOCATION);
    }
    exit(token);
  }
}
