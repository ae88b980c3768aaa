import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Holds the reasons for calls that were not inlined against the JIT's whole log of the same run.
 */
final class Jit {
  private static final Path LOG = Path.of("build/bench/inlining.log");
  private static final Pattern COMPILATION = Pattern.compile("\\[(\\d+) *\\] +(\\d+) .* bytes\\)");
  private static final Pattern CALL =
      Pattern.compile("\\[(\\d+) *\\]\\D*@ \\d+ +\\S+::(\\S+) \\(\\d+ bytes\\) +(.*)");
  private static final Pattern INLINED = Pattern.compile("inline|force|accessor|intrinsic");
  private static final Pattern LOGGING = Pattern.compile("::print_(inlining_)?ul");
  private static final Map<String, String> WORDS = Map.of("too big", "too big",
      "already compiled big", "already compiled", "too deep", "^inlining too deep", "recursive",
      "recursive", "never executed", "never executed|not reached", "rarely executed",
      "low call site|executed <", "forbidden", "disallowed|don't inline", "native", "native",
      "caller too big", "DesiredMethodLimit|NodeCount");

  private static final List<String> JAVAC =
      List.of("com.sun.tools.javac.Main", "@build/javac/arguments");
  private static final List<String> H2 =
      List.of("-cp", "build/tests/jvm/kit/soak:" + Run.CLASSES + ":build/peers/h2.jar",
          "OneProgram", "Database", "15000");

  private Jit() {}

  static void reasons(Table table) throws Exception {
    addReasons(table, "javac", JAVAC);
    addReasons(table, "H2", H2);
  }

  private static void addReasons(Table table, String name, List<String> program) throws Exception {
    List<String> arguments = new ArrayList<>(program);
    arguments.add(
        0, "-Xlog:jit+compilation=debug,jit+inlining=debug:file=" + LOG + ":tid:filecount=0");
    Run.java(Profiler.JLOUPE.flag("event=cpu,interval=500us"), arguments);
    Map<String, String> refusals = readRefusals();
    double all = 0;
    double explained = 0;
    double agreed = 0;
    for (String row : report("jit").split("\\{\"code\":")) {
      if (!row.startsWith("\"not-inlined\""))
        continue;
      double time = Double.parseDouble(member(row, "total"));
      String cause = member(row, "cause");
      String callee = member(row, "callee").replaceFirst(".*\\.", "");
      String said = refusals.getOrDefault(member(row, "compile_id") + " " + callee, "");
      all += time;
      if (cause.equals("unknown"))
        continue;
      explained += time;
      if (agrees(cause, row, said))
        agreed += time;
    }
    table.add("Time at calls that were not inlined that has a reason, " + name + ", %",
        100 * explained / all, Target.atLeast(90));
    table.add("Of that, what agrees with the JIT's log, " + name + ", %", 100 * agreed / explained,
        Target.atLeast(98));
  }

  /** C2 writes nothing of a call that it leaves virtual. */
  private static boolean agrees(String cause, String row, String said) {
    if (cause.equals("virtual"))
      return said.isEmpty();
    String words = cause.equals("other") ? Pattern.quote(member(row, "words")) : WORDS.get(cause);
    return Pattern.compile(words, Pattern.MULTILINE).matcher(said).find();
  }

  /** The words of each refusal, a line each, by the compilation's id and the callee's name. */
  private static Map<String, String> readRefusals() throws Exception {
    Map<String, String> compilations = new HashMap<>(); // By thread.
    Map<String, String> refusals = new HashMap<>();
    for (String line : Files.readAllLines(LOG)) {
      Matcher compilation = COMPILATION.matcher(line);
      Matcher call = CALL.matcher(line);
      if (compilation.matches()) {
        compilations.put(compilation.group(1), compilation.group(2));
      } else if (call.matches() && !INLINED.matcher(call.group(3)).lookingAt()) {
        refusals.merge(compilations.get(call.group(1)) + " " + call.group(2),
            call.group(3).replace("failed to inline: ", "") + "\n", String::concat);
      }
    }
    return refusals;
  }

  static void cost(Table table) throws Exception {
    double[] without = recordJavac(",nojit");
    double[] with = recordJavac("");
    table.add("CPU that the JIT's reasons add on javac, % of the process's", with[0] - without[0],
        Target.atMost(0.3));
    table.add("Bytes per sample on javac, times those with nojit", with[1] / without[1],
        Target.atMost(1.1));
    String spin = "event=cpu,interval=100us";
    table.add("A sample at depth 20, times one with nojit",
        Bench.meanGap(Profiler.JLOUPE.flag(spin), "20")
            / Bench.meanGap(Profiler.JLOUPE.flag(spin + ",nojit"), "20"),
        Target.atMost(1.1));
  }

  /** The percentage of the CPU in the agent's threads and the JVM's logging, and bytes a sample. */
  private static double[] recordJavac(String options) throws Exception {
    Run run = Run.java(Profiler.JLOUPE.flag("event=cpu" + options), JAVAC);
    double own = Double.parseDouble(member(report("cpu"), "profiler")) / 1e9 / run.cpuSeconds();
    List<Recording.Sample> samples = new Recording().samples;
    double logging = Recording.percent(samples,
        sample -> sample.frames().stream().anyMatch(frame -> LOGGING.matcher(frame).find()));
    return new double[] {
        100 * own + logging, (double) Files.size(Profiler.RECORDING) / samples.size()};
  }

  private static String report(String view) throws Exception {
    return Run
        .command(
            List.of(Run.TOOL, "report", Profiler.RECORDING.toString(), "--view", view, "--json"))
        .output();
  }

  private static String member(String json, String name) {
    Matcher matcher = Pattern.compile('"' + name + "\":(?:\"([^\"]*)|(\\d+))").matcher(json);
    if (!matcher.find())
      throw new IllegalStateException("the JSON has no " + name);
    return matcher.group(matcher.group(1) == null ? 2 : 1);
  }
}
