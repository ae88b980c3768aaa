import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Writes HTML reports, and opens a large one in headless Chromium. */
final class Html {
  private static final Path LARGE = Path.of("build/bench/million.jfr");
  private static final Path PAGE = Path.of("build/bench/report.html");
  private static final String NAME = "A million samples' page, beside release 0.1.0: ";
  private static final String FIRST_RELEASE = "build/bench/first-release/bin/jloupe";
  /** In the order in which web/bench/page.js prints them. */
  private static final List<String> PAGE_TIMES = List.of("usable after opening",
      "first flame graph", "median zoom", "slowest zoom", "inverting", "selecting a time range");
  private static boolean recorded;

  private Html() {}

  static void round(Table table) throws Exception {
    if (!recorded)
      recordLarge();
    table.add("A million samples: the summary, times as long as --view methods",
        report("summary").wallSeconds() / report("methods").wallSeconds(), Target.atMost(1.5));
    for (Profiler side : Profiler.values()) {
      Run run = convert(side == Profiler.PEER ? FIRST_RELEASE : Run.TOOL, LARGE);
      table.add(NAME + "writing, s", side, run.wallSeconds());
      table.add(NAME + "size, MB", side, Files.size(PAGE) / 1e6);
      String[] times =
          Run.command(List.of("node", "web/bench/page.js", PAGE.toString())).lastLine().split(" ");
      for (int i = 0; i < times.length; i++)
        table.add(NAME + PAGE_TIMES.get(i) + ", ms", side, Double.parseDouble(times[i]));
    }
    for (String row : List.of("writing, s", "usable after opening, ms", "inverting, ms"))
      table.hold(NAME + row, Target.ratioAtMost(0.5));
    table.hold(NAME + "size, MB", Target.atMost(15));
    table.hold(NAME + "median zoom, ms", Target.atMost(50));
  }

  private static Run report(String view) throws Exception {
    return Run.command(List.of(Run.TOOL, "report", LARGE.toString(), "--view", view));
  }

  /** jfrconv writes a flame graph alone, with no times, lines or source. */
  static void besideJfrconv(Table table) throws Exception {
    Path input = Convert.input();
    List<String> peer =
        List.of("-jar", "build/peers/jfr-converter.jar", input.toString(), PAGE.toString());
    String row = "55 MB of JFR to HTML, beside jfrconv, s";
    table.add(row, Profiler.PEER, Run.java("", peer).wallSeconds());
    table.add(row, convert(Run.TOOL, input).wallSeconds(), Target.ratioAtMost(0.33));
  }

  private static Run convert(String tool, Path input) throws Exception {
    Files.deleteIfExists(PAGE);
    return Run.command(List.of(tool, "convert", input.toString(), "-o", PAGE.toString()));
  }

  private static void recordLarge() throws Exception {
    Run.java(Profiler.JLOUPE.flag("event=cpu,interval=100us"),
        List.of("ManyStacks", "200000", "102000"));
    Files.deleteIfExists(LARGE);
    Files.move(Profiler.RECORDING, LARGE);
    Path collapsed = Path.of("build/bench/million.collapsed");
    Run.command(List.of(
        Run.TOOL, "convert", LARGE.toString(), "--weight", "samples", "-o", collapsed.toString()));
    long samples = Convert.countSamples(collapsed);
    try (Stream<String> stacks = Files.lines(collapsed)) {
      System.err.printf("The recording has %d samples and %d stacks%n", samples, stacks.count());
    }
    Files.delete(collapsed);
    if (samples < 950_000)
      throw new IllegalStateException("html needs a perf clock that can sample every 100 us");
    recorded = true;
  }
}
