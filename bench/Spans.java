import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The cost of spans, beside async-profiler's Span and `trace`. */
final class Spans {
  private static final String CLASSES =
      Run.CLASSES + ":build/lib/jloupe.jar:build/peers/async-profiler.jar";
  private static final String TRACE = "event=cpu,trace=ManySpans$Traced.step";

  private Spans() {}

  static void perSpan(Table table) throws Exception {
    for (String threads : List.of("1", "2")) {
      String end = ", threads: " + threads + ", ns a span";
      double own = nanoseconds(Profiler.JLOUPE.flag("event=cpu"), "jloupe", threads);
      double idle = nanoseconds("", "jloupe", threads);
      for (String form : List.of("end", "endIfProfiled")) {
        String row = "`jloupe.Span`, and the peer's `Span." + form + "`" + end;
        table.addBaseline(row, idle);
        table.add(row, Profiler.PEER, nanoseconds(Profiler.PEER.flag("event=cpu"), form, threads));
        table.add(row, own, Target.ratioAtMost(0.5));
      }
      double traced = nanoseconds(Profiler.JLOUPE.flag(TRACE), "traced", threads);
      for (String least : List.of("", ":1ms")) {
        String row = "`trace=METHOD" + least + "`" + end;
        table.add(
            row, Profiler.PEER, nanoseconds(Profiler.PEER.flag(TRACE + least), "traced", threads));
        table.add(row, traced, Target.ratioAtMost(0.5));
      }
    }
  }

  private static double nanoseconds(String flag, String form, String threads) throws Exception {
    return Run.java(flag, List.of("-cp", CLASSES, "ManySpans", form, threads)).fact("span");
  }

  /** Two copies of the example service take turns under a load that leaves no CPU idle. */
  static void throughput(Table table) throws Exception {
    String row =
        "Throughput that `-e requests,cpu` takes from a saturated service, % of the requests a second";
    try (Shop bare = new Shop("-Dnothing");
         Shop recorded = new Shop(Profiler.JLOUPE.flag("event=requests+cpu"))) {
      for (Shop shop : List.of(bare, recorded)) shop.rate(30);
      double[] rates = new double[31];
      double[] losses = new double[rates.length];
      for (int i = 0; i < rates.length; i++) {
        rates[i] = bare.rate(0.5);
        losses[i] = 100 * (1 - recorded.rate(0.5) / rates[i]);
      }
      Arrays.sort(rates);
      Arrays.sort(losses);
      table.addBaseline(row, rates[rates.length / 2]);
      table.hold(row, Target.atMost(2));
      table.addWithInterval(row, Profiler.JLOUPE, losses[rates.length / 2]);
    }
  }

  private static final class Shop implements AutoCloseable {
    private static final int CLIENTS = 4;

    private final ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    private final Process process;
    private final String shelves;

    Shop(String flag) throws IOException {
      List<String> command = new ArrayList<>(User.ORDINARY.launcher());
      command.addAll(List.of(Run.JAVA, flag, "-jar", "build/tests/jvm/fixed-shop/target/shop.jar",
          "--server.port=0", "--logging.file.name=build/bench/shop.log"));
      process = new ProcessBuilder(command).redirectError(Run.ERRORS.toFile()).start();
      BufferedReader output = process.inputReader();
      String port =
          output.lines().filter(line -> line.startsWith("port=")).findFirst().orElseThrow();
      shelves = "http://127.0.0.1:" + port.substring("port=".length()) + "/shelves/";
    }

    /** The requests a second, over so many seconds. */
    double rate(double seconds) throws Exception {
      long start = System.nanoTime();
      List<Callable<Integer>> loads = new ArrayList<>();
      for (int i = 0; i < CLIENTS; i++) loads.add(() -> askUntil(start + (long) (seconds * 1e9)));
      int requests = 0;
      for (Future<Integer> load : clients.invokeAll(loads)) requests += load.get();
      return requests * 1e9 / (System.nanoTime() - start);
    }

    private int askUntil(long end) throws IOException {
      int requests = 0;
      for (; System.nanoTime() < end; requests++) {
        try (InputStream answer = URI.create(shelves + requests % 21)
                                      .toURL()
                                      .openConnection(Proxy.NO_PROXY)
                                      .getInputStream()) {
          answer.readAllBytes();
        }
      }
      return requests;
    }

    @Override
    public void close() {
      clients.shutdown();
      process.destroy();
      process.onExit().join();
    }
  }
}
