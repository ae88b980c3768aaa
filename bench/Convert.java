import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Turns 55 MB of async-profiler's JFR into collapsed stacks. The peer's converter is jfrconv. */
final class Convert {
  private static final Path INPUT = Path.of("build/bench/large.jfr");
  private static final Path LONG = Path.of("build/bench/long.jfr");
  private static final Path OUTPUT = Path.of("build/bench/large.collapsed");
  private static final long SIZE = 55_000_000;
  private static boolean recorded;
  private static boolean recordedLong;

  private Convert() {}

  static void repeated(Table table) throws Exception {
    compare(table, "A repeated chunk", input());
  }

  /** One chunk with many distinct stacks, so the text is six times as large. */
  static void whole(Table table) throws Exception {
    if (!recordedLong)
      recordLong();
    compare(table, "One long recording", LONG);
  }

  /** A faster machine gives fewer samples in a round, so it needs more rounds to reach the size. */
  private static void recordLong() throws Exception {
    long size = 0;
    for (long rounds = 11; size < SIZE; rounds = rounds * SIZE / size + 2) {
      Run.java(Profiler.PEER.flag("event=cpu,interval=250us"),
          List.of("JavacRounds", "" + rounds, "@build/javac/arguments"));
      size = Files.size(Profiler.RECORDING);
    }
    Files.move(Profiler.RECORDING, LONG, StandardCopyOption.REPLACE_EXISTING);
    System.err.printf("The file has %.1f MB%n", size / 1e6);
    recordedLong = true;
  }

  private static void compare(Table table, String name, Path input) throws Exception {
    String time = name + " to collapsed stacks, beside jfrconv, s";
    String memory = name + ": peak memory for that, MB";
    String in = input.toString();
    String out = OUTPUT.toString();
    Set<Long> counts = new HashSet<>();
    for (Profiler profiler : Profiler.values()) {
      Files.deleteIfExists(OUTPUT);
      Run run = profiler == Profiler.PEER
          ? Run.java("", List.of("-jar", "build/peers/jfr-converter.jar", in, out))
          : Run.command(List.of(Run.TOOL, "convert", in, "--weight", "samples", "-o", out));
      counts.add(countSamples(OUTPUT));
      table.add(time, profiler, run.wallSeconds());
      table.add(memory, profiler, run.peakBytes() / 1e6);
    }
    Files.delete(OUTPUT);
    if (counts.size() != 1)
      throw new IllegalStateException("The two count other samples: " + counts);
    table.hold(time, Target.ratioAtMost(0.1));
    table.hold(memory, Target.ratioAtMost(0.5));
  }

  static Path input() throws Exception {
    if (!recorded)
      recordInput();
    return INPUT;
  }

  /** Recordings end to end are one of several chunks. */
  private static void recordInput() throws Exception {
    try (OutputStream out = Files.newOutputStream(INPUT)) {
      Run.java(Profiler.PEER.flag("event=cpu,interval=1ms"),
          List.of("com.sun.tools.javac.Main", "@build/javac/arguments"));
      long copies = Math.max(1, Math.round((double) SIZE / Files.size(Profiler.RECORDING)));
      LaterCopies later = new LaterCopies(Profiler.RECORDING);
      for (long i = 0; i < copies; i++) out.write(later.next(1));
    }
    System.err.printf("The file has %.1f MB%n", Files.size(INPUT) / 1e6);
    recorded = true;
  }

  static long countSamples(Path collapsed) throws Exception {
    try (Stream<String> lines = Files.lines(collapsed)) {
      return lines.mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
          .sum();
    }
  }
}
