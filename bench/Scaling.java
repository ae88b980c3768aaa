import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Gives the tool ten times the input: as one larger file, and as more files. */
final class Scaling {
  private static final Path FOLDER = Path.of("build/bench/scaling");
  private static boolean made;

  private Scaling() {}

  static void round(Table table) throws Exception {
    if (!made)
      makeInputs();
    for (String format : List.of("collapsed", "html")) {
      compare(table, "From 55 to 550 MB, to " + format, Convert.input(), FOLDER.resolve("550.jfr"),
          format);
      compare(table, "From 100 to 1,000 files, to " + format, FOLDER.resolve("100"),
          FOLDER.resolve("1000"), format);
    }
  }

  private static void compare(Table table, String row, Path small, Path large, String format)
      throws Exception {
    List<Run> runs = new ArrayList<>();
    List<Long> samples = new ArrayList<>();
    Path output = FOLDER.resolve("output." + format);
    for (Path input : List.of(small, large)) {
      runs.add(
          Run.command(List.of(Run.TOOL, "convert", input.toString(), "-o", output.toString())));
      samples.add(
          format.equals("collapsed") ? Convert.countSamples(output) : samplesOfPage(output));
    }
    if (samples.get(0) == 0 || samples.get(1) != 10 * samples.get(0))
      throw new IllegalStateException(row + " gave these samples: " + samples);
    table.add(row + ": the larger, s", Profiler.JLOUPE, runs.get(1).wallSeconds());
    table.add(row + ": times as long", runs.get(1).wallSeconds() / runs.get(0).wallSeconds(),
        Target.atMost(12));
    table.add(row + ": times the memory", runs.get(1).peakBytes() / runs.get(0).peakBytes(),
        Target.atMost(10));
  }

  private static long samplesOfPage(Path page) throws Exception {
    return Long.parseLong(
        Run.command(List.of("node", "web/bench/samples.js", page.toString())).lastLine());
  }

  private static void makeInputs() throws Exception {
    Files.createDirectories(FOLDER);
    try (OutputStream out = Files.newOutputStream(FOLDER.resolve("550.jfr"))) {
      LaterCopies later = new LaterCopies(Convert.input());
      for (int i = 0; i < 10; i++) out.write(later.next(1_000_000));
    }
    Run.java(Profiler.JLOUPE.flag("event=cpu"),
        List.of("com.sun.tools.javac.Main", "@build/javac/arguments"));
    for (int count : new int[] {100, 1000}) {
      Path folder = Files.createDirectories(FOLDER.resolve("" + count));
      LaterCopies later = new LaterCopies(Profiler.RECORDING);
      for (int i = 0; i < count; i++) {
        Files.deleteIfExists(folder.resolve(i + ".jfr"));
        Files.write(folder.resolve(i + ".jfr"), later.next(1));
      }
    }
    made = true;
  }
}
