import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Annotates javac, sampled at 1 ms. No peer shows assembly without hsdis, so the time stands beside
 * that of jfrconv, which only sums the same file by line.
 */
final class Annotate {
  private static final Path INPUT = Path.of("build/bench/annotated.jfr");
  private static final Path JSON = Path.of("build/bench/annotated.json");

  private Annotate() {}

  static void round(Table table) throws Exception {
    double withoutCode = recordJavac(",nocode");
    table.add("CPU that copying machine code takes on javac, % of the process's",
        recordJavac("") - withoutCode, Target.atMost(1));
    Files.deleteIfExists(INPUT);
    Files.move(Profiler.RECORDING, INPUT);
    String in = INPUT.toString();

    String time = "Annotating javac, beside jfrconv --lines, s";
    List<String> convert = List.of(
        "-jar", "build/peers/jfr-converter.jar", "--lines", in, "build/bench/annotated.collapsed");
    table.add(time, Profiler.PEER, Run.java("", convert).wallSeconds());
    table.add(
        time, Run.command(List.of(Run.TOOL, "annotate", in)).wallSeconds(), Target.atMost(0.5));

    Process process = new ProcessBuilder(Run.TOOL, "annotate", in, "--json", "--top", "1")
                          .redirectOutput(JSON.toFile())
                          .start();
    if (process.waitFor() != 0)
      throw new IllegalStateException("jloupe annotate --json failed");
    String json = Files.readString(JSON);
    double withCode = count(json, "samples_with_code");
    table.add("Samples in compiled code that lack their code, %",
        100 * (1 - withCode / count(json, "compiled_samples")), Target.atMost(1));
    table.add("Samples in recorded code that are off an instruction boundary, %",
        100 * (1 - count(json, "samples_on_boundary") / withCode), Target.atMost(0));
  }

  /** Returns the share of the process's CPU time that the agent's own thread took, in percent. */
  private static double recordJavac(String options) throws Exception {
    Run run = Run.java(Profiler.JLOUPE.flag("event=cpu,interval=1ms" + options),
        List.of("com.sun.tools.javac.Main", "@build/javac/arguments"));
    List<String> report =
        List.of(Run.TOOL, "report", Profiler.RECORDING.toString(), "--view", "cpu", "--json");
    Process process = new ProcessBuilder(report).start();
    String json = new String(process.getInputStream().readAllBytes());
    return 100 * count(json, "profiler") / 1e9 / run.cpuSeconds();
  }

  private static double count(String json, String name) {
    Matcher matcher = Pattern.compile('"' + name + "\":(\\d+)").matcher(json);
    if (!matcher.find())
      throw new IllegalStateException("the JSON has no " + name);
    return Double.parseDouble(matcher.group(1));
  }
}
