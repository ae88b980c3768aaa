import java.util.List;

/** The cost of wall, alloc and lock, and of the agent to virtual threads. */
final class Events {
  private Events() {}

  static void wall(Table table) throws Exception {
    compare(table, "Wall on 2,000 idle threads at 50 ms, ms of CPU a second", "wall=50ms",
        List.of("IdleThreads", "2000"), Target.ratioAtMost(0.2));
  }

  static void alloc(Table table) throws Exception {
    for (String interval : List.of("512k", "128k")) {
      compare(table, "Time added to an allocation at " + interval + ", ns", "alloc=" + interval,
          List.of("-XX:+UseSerialGC", "-Xmn8m", "Garbler", "1000"), Target.ratioAtMost(1));
    }
  }

  static void lock(Table table) throws Exception {
    // Both profilers' costs are within the noise, so the target is a part of a turn of 1 us.
    for (String threshold : List.of("0", "10us")) {
      compare(table, "Time added to a turn at a busy monitor, from " + threshold + ", ns",
          "lock=" + threshold, List.of("Contenders", "4", "500", "1000"), Target.atMost(200));
    }
  }

  static void virtualThreads(Table table) throws Exception {
    List<String> program = List.of("ShortVirtualThreads");
    double bare = figure("", program);
    String idle = "Time added to a short virtual thread by an idle agent, ns";
    table.addBaseline(idle, bare);
    for (Profiler profiler : Profiler.values())
      table.add(idle, profiler, figure("-agentpath:" + profiler.library, program) - bare);
    compare(table, "The same while recording cpu, ns", "event=cpu", program, Target.ratioAtMost(1));
    compare(
        table, "The same while recording lock, ns", "event=lock", program, Target.ratioAtMost(1.5));
  }

  static void memory(Table table) throws Exception {
    String flag = Profiler.JLOUPE.flag("event=cpu+wall+alloc+live+lock,interval=1ms");
    double[] peaks = new double[2];
    for (int i = 0; i < peaks.length; i++) {
      peaks[i] = Run.java(flag,
                        List.of("-XX:+UseSerialGC", "-Xms32m", "-Xmx32m", "Garbler",
                            i == 0 ? "3000" : "30000"))
                     .peakBytes();
    }
    addGrowth(table, "Peak memory with all events, from 3 to 30 s", peaks[0], peaks[1]);
  }

  static void addGrowth(Table table, String what, double bytes, double laterBytes) {
    table.addBaseline(what + ", MB added", bytes / 1e6);
    table.add(what + ", MB added", (laterBytes - bytes) / 1e6, Target.atMost(5));
  }

  static void compare(Table table, String row, String options, List<String> program, Target target)
      throws Exception {
    table.hold(row, target);
    double bare = figure("", program);
    table.addBaseline(row, bare);
    for (Profiler profiler : Profiler.values())
      table.add(row, profiler, figure(profiler.flag(options), program) - bare);
  }

  static double figure(String flag, List<String> program) throws Exception {
    return Double.parseDouble(Run.java(flag, program).lastLine().replaceFirst(".*=", ""));
  }
}
