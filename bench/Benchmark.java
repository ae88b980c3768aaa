import java.util.ArrayList;
import java.util.List;

/** Fills one table, in so many rounds. ROUNDS=N overrides their number. */
record Benchmark(String name, int rounds, Round round) {
  interface Round {
    void run(Table table) throws Exception;
  }

  /** Prints their tables and what they missed. Returns the exit status. */
  static int runAll(List<Benchmark> benchmarks) {
    List<String> missed = new ArrayList<>();
    for (Benchmark benchmark : benchmarks) missed.addAll(benchmark.measure());
    if (missed.isEmpty())
      return 0;
    System.out.printf("%nMissed:%n");
    for (String row : missed) System.out.println("- " + row);
    return 1;
  }

  /**
   * Prints its table and returns what it missed. All benchmarks together take an hour, so one that
   * fails does not end the run.
   */
  private List<String> measure() {
    int count = Integer.parseInt(System.getenv().getOrDefault("ROUNDS", "" + rounds));
    System.out.printf("%n%s, %d rounds%n%n", name, count);
    Table table = new Table();
    try {
      for (int i = 0; i < count; i++) round.run(table);
      table.print();
      return table.missedRows();
    } catch (Exception failure) {
      failure.printStackTrace();
      return List.of("All of " + name + ", which failed");
    }
  }
}
