import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The cost of pushing, and of the plug-in for Spark. */
final class Fleet {
  private static final Path BUILT = Path.of("build/tests/jvm/fleet").toAbsolutePath();

  private Fleet() {}

  private static double figure(String text, String pattern) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    if (!matcher.find())
      throw new IllegalStateException("no " + pattern + " in " + text);
    return Double.parseDouble(matcher.group(1));
  }

  /**
   * Ten seconds of javac have about as many distinct stacks as samples, so they are a hard case.
   */
  static void push(Table table) throws Exception {
    Path log = Path.of("build/bench/endpoint.log");
    Process endpoint = new ProcessBuilder(
        Run.JAVA, "-cp", "build/tests/jvm/kit/readers:build/peers/*", "OtlpEndpoint")
                           .redirectOutput(log.toFile())
                           .start();
    try {
      Run.java(Profiler.JLOUPE.flag("event=cpu,nocode,timeout=10s"),
          List.of("com.sun.tools.javac.Main", "@build/javac/arguments"));
      String file = Profiler.RECORDING.toString();
      String report = Run.command(List.of(Run.TOOL, "report", file, "--json")).output();
      double seconds = figure(report, "\"duration\": ?(\\d+)") / 1e9;
      String url = "http://127.0.0.1:" + (int) figure(Files.readString(log), "port=(\\d+)");
      long times = 10;
      Run pushes =
          Run.command(List.of("sh", "-c", "for i in $(seq $0); do env -i \"$@\" || exit; done",
              "" + times, Run.TOOL, "push", file, "--again", "--to", url));
      double kilobytes = figure(Files.readString(Run.ERRORS), "in ([0-9.]+) kB");
      table.add("Pushing javac: cores that it keeps busy", Profiler.JLOUPE,
          figure(report, "\"total\": ?(\\d+)") / 1e9 / seconds);
      table.add("Pushing javac: seconds in the file", Profiler.JLOUPE, seconds);
      table.add("Pushing javac: the tool, % of a core", 100 * pushes.cpuSeconds() / times / seconds,
          Target.atMost(0.5));
      table.add("Pushing javac: the agent's threads, % of a core", Profiler.JLOUPE,
          100
              * figure(Run.command(List.of(Run.TOOL, "report", file, "--json", "--view", "cpu"))
                           .output(),
                  "\"profiler\": ?(\\d+)")
              / 1e9 / seconds);
      table.add(
          "Pushing javac: sent in an hour, MB", Profiler.JLOUPE, kilobytes / 1000 / seconds * 3600);
      table.add("Pushing javac: on disk in an hour, MB", Profiler.JLOUPE,
          Files.size(Profiler.RECORDING) / 1e6 / seconds * 3600);
    } finally {
      endpoint.destroy();
    }
  }

  static void spark(Table table) throws Exception {
    double without = jobSeconds(List.of());
    double with = jobSeconds(
        List.of("--jars", Path.of("build/lib/jloupe-spark.jar").toAbsolutePath().toString(),
            "--conf", "spark.plugins=jloupe.spark.Plugin"));
    String row = "Time added to a Spark job, % of the seconds";
    table.addBaseline(row, without);
    table.add(row, 100 * (with / without - 1), Target.atMost(2));
  }

  private static double jobSeconds(List<String> options) throws Exception {
    Path home = Files.createDirectories(Path.of("build/bench/spark"));
    List<String> command = new ArrayList<>(List.of("env", "-C", home.toString(),
        Path.of("tests/jvm/fleet/spark/submit").toAbsolutePath().toString(), sparkJava(),
        BUILT.toString(), "--master", "local[2]"));
    command.addAll(options);
    command.addAll(List.of("--class", "SlowStage", BUILT + "/job.jar", "work"));
    return figure(Run.command(command).output(), "seconds=([0-9.]+)");
  }

  /** This Spark does not run on JDK 25. */
  private static String sparkJava() throws Exception {
    String jdks = Run.command(List.of("scripts/find-jdks")).output();
    return jdks.lines()
               .filter(line -> line.startsWith("17 "))
               .findFirst()
               .orElseThrow()
               .substring(3)
        + "/bin/java";
  }
}
