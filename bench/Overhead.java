import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** What sampling at 10 ms adds to a whole program, from its start to its exit. */
final class Overhead {
  private static final Random ORDER = new Random(1);

  private Overhead() {}

  /** The three runs come in a new order each round, so that none always follows the same one. */
  static void round(Table table, User user) throws Exception {
    List<String> flags = new ArrayList<>(List.of(""));
    for (Profiler profiler : Profiler.values()) flags.add(user.cpuFlag(profiler));
    Collections.shuffle(flags, ORDER);
    Map<String, Run> runs = new HashMap<>();
    for (String flag : flags)
      runs.put(flag,
          Run.java(user, flag, List.of("com.sun.tools.javac.Main", "@build/javac/arguments")));

    String time = "Time added to javac at 10 ms, " + user.title + ", % of the seconds";
    String cpu = "CPU added to javac at 10 ms, " + user.title + ", % of the seconds";
    Run bare = runs.get("");
    for (Profiler profiler : Profiler.values()) {
      Run run = runs.get(user.cpuFlag(profiler));
      table.addWithInterval(time, profiler, 100 * (run.wallSeconds() / bare.wallSeconds() - 1));
      table.addWithInterval(cpu, profiler, 100 * (run.cpuSeconds() / bare.cpuSeconds() - 1));
    }
    table.hold(cpu, Target.ratioAtMost(1));
    table.addBaseline(time, bare.wallSeconds());
    table.addBaseline(cpu, bare.cpuSeconds());
  }
}
