import java.util.List;

/** The cost of exact calls. The peer is JDK 25's MethodTiming. */
final class Calls {
  private static final List<String> EVENTS = List.of("calls", "counts");

  private Calls() {}

  static void perCall(Table table) throws Exception {
    for (String method : List.of("tiny", "recursive")) {
      for (String threads : List.of("1", "2")) {
        List<String> program = List.of("SmallMethods", method, threads);
        double bare = nanoseconds("", program);
        double peer =
            nanoseconds("-XX:StartFlightRecording:settings=none,+jdk.MethodTiming#enabled=true,"
                    + "+jdk.MethodTiming#filter=SmallMethods::" + method
                    + ",filename=" + Profiler.RECORDING,
                program);
        for (String event : EVENTS) {
          String row =
              "`%s` on a %s method, threads: %s (the peer is MethodTiming), ns a call".formatted(
                  event, method, threads);
          String flag = Profiler.JLOUPE.flag("event=" + event + ",callsin=SmallMethods." + method);
          table.addBaseline(row, bare);
          table.add(row, Profiler.PEER, peer - bare);
          table.add(row, nanoseconds(flag, program) - bare,
              Target.ratioAtMost(event.equals("calls") ? 0.6 : 0.2));
        }
      }
    }
  }

  static void onJavac(Table table) throws Exception {
    List<String> javac = List.of("com.sun.tools.javac.Main", "@build/javac/arguments");
    double bare = Run.java("", javac).wallSeconds();
    for (String event : EVENTS) {
      String row = "Slowdown of javac with `" + event + "` in all its methods, times";
      Run run =
          Run.java(Profiler.JLOUPE.flag("event=" + event + ",callsin=com.sun.tools.*"), javac);
      table.add(row, Profiler.JLOUPE, run.wallSeconds() / bare);
    }
  }

  private static double nanoseconds(String flag, List<String> program) throws Exception {
    return Double.parseDouble(Run.java(flag, program).lastLine().replace("call=", ""));
  }
}
