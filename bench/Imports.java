import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Reads the files of xctrace, perf and PrintAssembly, at two sizes. */
final class Imports {
  private static final Path FOLDER = Path.of("build/bench/imports");
  private static boolean made;

  private Imports() {}

  static void round(Table table) throws Exception {
    if (!made)
      makeInputs();
    Run expat = Run.command(List.of("build/bench/parse_xml", file("xctrace", 10)));
    table.add("xctrace XML against Expat alone, times",
        read("xctrace", 10).wallSeconds() / expat.wallSeconds(), Target.atMost(1.5));
    for (String kind : List.of("xctrace", "perf", "text", "hex")) {
      Run small = read(kind, 1);
      Run large = read(kind, 10);
      table.add(kind + ", MB/s", Profiler.JLOUPE,
          Files.size(Path.of(file(kind, 10))) / 1e6 / large.wallSeconds());
      table.add(kind + ", ten times the input, times as long",
          large.wallSeconds() / small.wallSeconds(), Target.atMost(12));
    }
  }

  private static Run read(String kind, int size) throws Exception {
    List<String> words = new ArrayList<>(List.of(Run.TOOL, "report"));
    boolean isLog = kind.equals("text") || kind.equals("hex");
    words.addAll(
        isLog ? List.of(file("one", 1), "--code", file(kind, size)) : List.of(file(kind, size)));
    return Run.command(words);
  }

  private static String file(String kind, int size) {
    return FOLDER.resolve(kind + "-" + size).toString();
  }

  /** perf and the JVM write of javac. Copies end to end give the sizes. */
  private static void makeInputs() throws Exception {
    Files.createDirectories(FOLDER);
    Files.writeString(Path.of(file("one", 1)), "java 1 1.0: 5 cycles: 401000 main (/a)\n");
    String javac = " com.sun.tools.javac.Main @build/javac/arguments";
    String data = FOLDER + "/perf.data";
    shell("perf record -q -g -e cpu-clock -c 1000000 -o " + data + " " + Run.JAVA
            + " -XX:+UnlockDiagnosticVMOptions -XX:+PreserveFramePointer -XX:+DumpPerfMapAtExit"
            + javac + " && perf script -i " + data,
        "perf");
    String print = " -XX:+UnlockDiagnosticVMOptions -XX:+PrintAssembly ";
    shell(
        Run.JAVA + print + "com.sun.tools.javac.Main -d " + FOLDER + " tests/jvm/programs/Cpu.java",
        "hex");
    shell("ln -sf /usr/lib/x86_64-linux-gnu/libhsdis.so.0 " + FOLDER
            + "/hsdis-amd64.so && LD_LIBRARY_PATH=" + FOLDER
            + " \"$(scripts/find-jdks | sed -n 's/^11 //p')/bin/java\"" + print + "-cp "
            + Run.CLASSES + " Division 500",
        "text");
    writeTable(1);
    writeTable(10);
    made = true;
  }

  private static void shell(String command, String kind) throws Exception {
    Path once = FOLDER.resolve(kind);
    Run.command(List.of("sh", "-c", command + " > " + once));
    long copies = Math.max(1, 20_000_000 / Files.size(once));
    for (int size : new int[] {1, 10}) {
      try (var out = Files.newOutputStream(Path.of(file(kind, size)))) {
        for (long i = 0; i < copies * size; i++) Files.copy(once, out);
      }
    }
  }

  /** Half the rows have a new stack of 20 frames, of which the leaf is new. */
  private static void writeTable(int size) throws Exception {
    Random random = new Random(1);
    try (PrintWriter out =
             new PrintWriter(Files.newBufferedWriter(Path.of(file("xctrace", size))))) {
      out.print(
          "<trace-query-result><node><schema name=\"time-profile\"/><row><thread id=\"1\" fmt=\"main\"/>"
          + "<process id=\"2\"/><thread-state id=\"3\">Running</thread-state><weight id=\"4\">1000000</weight><backtrace id=\"5\">");
      int id = 6;
      for (; id < 2000; id++)
        out.printf(
            "<frame id=\"%d\" name=\"function%1$d\" addr=\"0x%x\"/>", id, 0x100000 + 64 * id);
      out.println("</backtrace></row>");
      for (int row = 0, stack = 5; row < 50_000 * size; row++) {
        out.printf(
            "<row><sample-time id=\"%d\" fmt=\"00:00.000.000\">%d</sample-time><thread ref=\"1\"/><process ref=\"2\"/>"
                + "<core ref=\"0\"/><thread-state ref=\"3\"/><weight ref=\"4\"/>",
            id++, 1_000_000L * row);
        if (row % 2 == 1) {
          out.printf("<backtrace ref=\"%d\"/></row>%n", stack);
          continue;
        }
        stack = id++;
        out.printf("<backtrace id=\"%d\"><frame id=\"%d\" name=\"function%d\" addr=\"0x%x\"/>",
            stack, id++, random.nextInt(2000), 0x900000 + row);
        for (int depth = 0; depth < 19; depth++)
          out.print("<frame ref=\"" + (6 + 100 * depth + random.nextInt(3)) + "\"/>");
        out.println("</backtrace></row>");
      }
      out.println("</node></trace-query-result>");
    }
  }
}
