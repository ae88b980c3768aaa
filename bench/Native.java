import java.nio.file.Files;
import java.util.List;

/** The cost of nativemem and of safepoints. */
final class Native {
  private Native() {}

  private static List<String> mallocs(int millions) {
    return List.of("-Djava.library.path=build/bench", "--enable-native-access=ALL-UNNAMED",
        "ManyMallocs", "" + millions);
  }

  static void memory(Table table) throws Exception {
    String time = "Time added to a malloc and free at 512k, ns";
    String size = "File for 20 million of them, MB";
    double bare = Events.figure("", mallocs(20));
    table.addBaseline(time, bare);
    for (Profiler profiler : Profiler.values()) {
      table.add(time, profiler, Events.figure(profiler.flag("nativemem=512k"), mallocs(20)) - bare);
      table.add(size, profiler, Files.size(Profiler.RECORDING) / 1e6);
    }
    table.hold(time, Target.ratioAtMost(0.5));
    table.hold(size, Target.ratioAtMost(0.1));
    String flag = Profiler.JLOUPE.flag("nativemem=512k");
    Events.addGrowth(table, "Peak memory from 100 to 1,000 million of them",
        Run.java(flag, mallocs(100)).peakBytes(), Run.java(flag, mallocs(1000)).peakBytes());
  }

  static void safepoints(Table table) throws Exception {
    Events.compare(table, "Time added to a safepoint by ttsp, us", "ttsp",
        List.of("ManySafepoints"), Target.atMost(50));
  }
}
