import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/**
 * How often `jloupe diff` finds that a method with 5% of the time has doubled, with five runs a
 * side that an ordinary user records beside a busy neighbour. The trials draw from two pools of
 * runs.
 */
final class NoisyDiff {
  private static final int POOL = 20;
  private static final int RUNS = 5;
  private static final int TRIALS = 100;

  private final Random random = new Random(1);
  private final Path folder;
  private final DoubleSummaryStatistics equalSeconds = new DoubleSummaryStatistics();

  /** An ordinary user may be unable to read the build, so the folder gets what the runs need. */
  private NoisyDiff() throws Exception {
    folder = Files.createTempDirectory("jloupe-diff");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    Files.copy(Profiler.JLOUPE.library, folder.resolve("libjloupe.so"));
    Files.copy(Path.of("build/bench/classes/Twentieth.class"), folder.resolve("Twentieth.class"));
  }

  static void round(Table table) throws Exception {
    NoisyDiff bench = new NoisyDiff();
    try {
      bench.measure(table);
    } finally {
      Run.command(List.of("rm", "-r", bench.folder.toString()));
    }
  }

  private void measure(Table table) throws Exception {
    List<String> equal = new ArrayList<>();
    List<String> doubled = new ArrayList<>();
    for (int i = 0; i < POOL; i++) {
      equal.add(record(1, i));
      doubled.add(record(2, i));
    }
    int alarms = 0;
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Collections.shuffle(equal, random);
      Collections.shuffle(doubled, random);
      List<String> base = equal.subList(0, RUNS);
      String same = Diff.diff(base, equal.subList(RUNS, 2 * RUNS));
      alarms += same.contains("\"verdict\":\"regression\"") ? 1 : 0;
      String slower = Diff.diff(base, doubled.subList(0, RUNS));
      found += slower.contains("\"method\":\"Twentieth.small\",\"of\"") ? 1 : 0;
    }
    table.add(
        "diff beside a neighbour: least CPU of a run, s", Profiler.JLOUPE, equalSeconds.getMin());
    table.add(
        "diff beside a neighbour: most CPU of a run, s", Profiler.JLOUPE, equalSeconds.getMax());
    table.add(
        "diff beside a neighbour: false alarms, %", 100.0 * alarms / TRIALS, Target.atMost(5));
    table.add(
        "diff beside a neighbour: doublings found, %", 100.0 * found / TRIALS, Target.atLeast(90));
  }

  private String record(int factor, int number) throws Exception {
    Path file = folder.resolve(factor + "-" + number + ".jfr");
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root"))
      command.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
    command.addAll(
        List.of(Run.JAVA, "-agentpath:" + folder + "/libjloupe.so=start,interval=1ms,file=" + file,
            "-cp", folder.toString(), "Twentieth", "" + factor));
    double busyPart = random.nextDouble();
    Thread neighbour = new Thread(() -> thrashCaches(busyPart));
    neighbour.start();
    try {
      Run run = Run.command(command);
      if (factor == 1)
        equalSeconds.accept(run.cpuSeconds());
    } finally {
      neighbour.interrupt();
      neighbour.join();
    }
    return file.toString();
  }

  /** Writes all over 64 MB for that part of the time, until it is interrupted. */
  private static void thrashCaches(double busyPart) {
    int[] memory = new int[1 << 24];
    int x = 1;
    while (!Thread.currentThread().isInterrupted()) {
      long start = System.nanoTime();
      for (int i = 0; i < 200_000; i++) {
        x = x * 1_664_525 + 1_013_904_223;
        memory[x >>> 8]++;
      }
      LockSupport.parkNanos((long) ((System.nanoTime() - start) * (1 / busyPart - 1)));
    }
  }
}
