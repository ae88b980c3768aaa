import java.util.List;

/**
 * Reads the CPU time of every thread once a second. The agent's `counters` does only that, and a
 * recording does the same reading. The peer is the JDK's ThreadMXBean. 1 ms is 0.1% of a core.
 */
final class Accounting {
  private Accounting() {}

  static void round(Table table) throws Exception {
    String counters = "-agentpath:" + Profiler.JLOUPE.library + "=counters";
    for (String threads : List.of("100", "2000")) {
      String row = "Accounting for " + threads + " threads (the peer is JMX), ms of CPU a second";
      table.add(row, Profiler.PEER, cost("", List.of("Wakers", threads, "jmx")));
      table.add(row, cost(counters, List.of("Wakers", threads)),
          Target.atMost(threads.equals("100") ? 1 : 10));
    }
  }

  private static double cost(String flag, List<String> arguments) throws Exception {
    return Double.parseDouble(Run.java(flag, arguments).lastLine());
  }
}
