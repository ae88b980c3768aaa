import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * How often `jloupe diff` of one run a side raises a false alarm, and how often it finds a method
 * with a third of the time that was made 20% slower. Fresh runs for each trial would take an hour,
 * so the trials draw from two pools of runs, which are recorded in turn.
 */
final class Diff {
  private static final Path FOLDER = Path.of("build/bench/diff");
  private static final int POOL = 50;
  private static final int TRIALS = 200;
  private static final Pattern FIRST_REGRESSED =
      Pattern.compile("\"method\":\"Thirds.first\",\"of\":\"self\"");

  private Diff() {}

  static void round(Table table) throws Exception {
    Files.createDirectories(FOLDER);
    List<String> equal = new ArrayList<>();
    List<String> slower = new ArrayList<>();
    for (int i = 0; i < POOL; i++) {
      equal.add(record("100", i));
      slower.add(record("120", i));
    }
    Random random = new Random(1);
    int alarms = 0;
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
      Collections.shuffle(equal, random);
      Collections.shuffle(slower, random);
      List<String> base = equal.subList(0, 1);
      alarms += diff(base, equal.subList(1, 2)).contains("\"significant\":true") ? 1 : 0;
      found += FIRST_REGRESSED.matcher(diff(base, slower.subList(0, 1))).find() ? 1 : 0;
    }
    table.add("diff: false alarms, one run a side, %", 100.0 * alarms / TRIALS, Target.atMost(5));
    table.add(
        "diff: slowdowns found, one run a side, %", 100.0 * found / TRIALS, Target.atLeast(90));
  }

  private static String record(String percent, int number) throws Exception {
    Run.java(Profiler.JLOUPE.flag("event=cpu,interval=200us"), List.of("Thirds", percent));
    Path file = FOLDER.resolve(percent + "-" + number + ".jfr");
    return Files.move(Profiler.RECORDING, file, StandardCopyOption.REPLACE_EXISTING).toString();
  }

  static String diff(List<String> base, List<String> changed) throws Exception {
    List<String> command =
        new ArrayList<>(List.of(Run.TOOL, "diff", "--json", "--fail-over", "5", "--base"));
    command.addAll(base);
    command.add("--new");
    command.addAll(changed);
    Process process = new ProcessBuilder(command).redirectError(Run.ERRORS.toFile()).start();
    String json = new String(process.getInputStream().readAllBytes());
    if (process.waitFor() != 0 && process.exitValue() != 3)
      throw new IllegalStateException("diff failed: " + Files.readString(Run.ERRORS));
    return json;
  }
}
