import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Asks three questions of 55 MB that the JDK recorded. The peer is `jfr view`, of JDK 21 on. */
final class JdkEvents {
  private static final String INPUT = "build/bench/events.jfr";
  private static final String JFR = System.getProperty("java.home") + "/bin/jfr";
  private static final int ROUNDS = 1_260_000;
  private static boolean recorded;

  private JdkEvents() {}

  static void round(Table table) throws Exception {
    if (!recorded) {
      Run.java("", List.of("ManyEvents", "" + ROUNDS, INPUT));
      System.err.printf("The file has %.1f MB%n", Files.size(Path.of(INPUT)) / 1e6);
      recorded = true;
    }
    ask(table, "events by type", "events-by-count", ROUNDS);
    ask(table, "writes by path", "file-writes-by-path", ROUNDS / 3, "--type", "jdk.FileWrite",
        "--by", "path");
    ask(table, "exceptions by class", "exception-by-type", ROUNDS / 4, "--type", "jdk.Java*Throw",
        "--by", "thrownClass");
  }

  /** Both must give the known count. */
  private static void ask(Table table, String question, String view, int count, String... options)
      throws Exception {
    List<String> command =
        new ArrayList<>(List.of(Run.TOOL, "report", INPUT, "--view", "events", "--keep-arguments"));
    command.addAll(List.of(options));
    Run peer = Run.command(List.of(JFR, "view", view, INPUT));
    Run own = Run.command(command);
    for (Run run : List.of(peer, own)) {
      if (!run.output().replace(",", "").matches("(?s).* " + count + "\\b.*"))
        throw new IllegalStateException("No count of " + count + " in:\n" + run.output());
    }
    String row = "55 MB of JDK events: " + question + ", beside jfr view, s";
    table.add(row, Profiler.PEER, peer.wallSeconds());
    table.add(row, own.wallSeconds(), Target.ratioAtMost(0.2));
  }
}
