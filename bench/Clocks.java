import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The default clocks at 10 ms: whether they are right on periodic work, and what threads cost. */
final class Clocks {
  private Clocks() {}

  static void periodic(Table table) throws Exception {
    for (User user : User.available()) {
      for (String rhythm : List.of("period4", "period20", "systemCalls", "shortThreads")) {
        for (Profiler profiler : Profiler.values()) {
          Run run = Run.java(user, user.cpuFlag(profiler), List.of("KnownWork", rhythm, "2000"));
          Recording recording = new Recording();
          double first = recording.weightIn("KnownWork.firstPart");
          double share = first / (first + recording.weightIn("KnownWork.secondPart"));
          double truth = run.fact("first") / (run.fact("first") + run.fact("second"));
          String row = "Error of a share, %s, %s, points".formatted(rhythm, user.title);
          table.add(row, profiler, 100 * Math.abs(share - truth));
          if (profiler == Profiler.PEER)
            continue;
          double stated = 100 * statedError();
          table.addBaseline(row, stated);
          table.hold(row, Target.atMost(stated));
        }
      }
    }
  }

  private static double statedError() throws Exception {
    Run quality = Run.command(List.of(Run.TOOL, "report", Profiler.RECORDING.toString(), "--view",
        "quality", "--json", "--include", "KnownWork.*Part"));
    Matcher margin = Pattern.compile("\"margin\": ?([0-9.]+)").matcher(quality.output());
    if (!margin.find())
      throw new IllegalStateException("the quality view states no margin");
    return Double.parseDouble(margin.group(1));
  }

  static void idleThreads(Table table) throws Exception {
    List<String> rows = List.of("In the profiler's threads", "Lost by the busy threads");
    List<Double> bare = costs(User.ORDINARY, "");
    for (User user : User.available()) {
      for (Profiler profiler : Profiler.values()) {
        List<Double> costs = costs(user, user.cpuFlag(profiler));
        for (int i = 0; i < rows.size(); i++) {
          String row = rows.get(i) + ", beside 2,000 idle ones, " + user.title + ", % of a core";
          table.add(row, profiler, costs.get(i) - bare.get(i));
          if (i == 0)
            table.hold(row, Target.atMost(1));
        }
      }
    }
  }

  private static List<Double> costs(User user, String flag) throws Exception {
    List<Double> costs = new ArrayList<>();
    for (String word : Run.java(user, flag, List.of("IdleAndBusy")).lastLine().split(" "))
      costs.add(Double.parseDouble(word));
    return costs;
  }
}
