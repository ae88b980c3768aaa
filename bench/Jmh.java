import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the profiler Asm costs a run of JMH. */
final class Jmh {
  private static final Path SCORE = Path.of("build/bench/score.csv");
  private static final String CLASSES = "build/tests/jvm/kit/benchmarks:build/lib/jloupe-jmh.jar:"
      + "build/peers/jmh-core.jar:build/peers/jopt-simple.jar:build/peers/commons-math3.jar";

  private Jmh() {}

  static void round(Table table) throws Exception {
    double bareSeconds = run();
    double bareScore = score();
    double seconds = run("-prof", "jloupe.jmh.Asm:dir=build/bench/jmh");
    table.add(
        "Time that Asm adds to a run of one fork, s", seconds - bareSeconds, Target.atMost(1));
    table.add(
        "Change of the score under Asm, %", 100 * (score() / bareScore - 1), Target.between(-3, 3));
  }

  private static double run(String... options) throws Exception {
    List<String> command = new ArrayList<>(List.of(Run.JAVA, "-cp", CLASSES, "org.openjdk.jmh.Main",
        "Buckets.remainder", "-wi", "1", "-i", "2", "-rf", "csv", "-rff", SCORE.toString()));
    command.addAll(List.of(options));
    return Run.command(command).wallSeconds();
  }

  private static double score() throws Exception {
    return Double.parseDouble(Files.readAllLines(SCORE).get(1).split(",")[4]);
  }
}
