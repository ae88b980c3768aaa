import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;

/** Lists the JVMs, and takes one reading of one. The peers are the JDK's jps and jstat. */
final class Monitor {
  private static final String BIN = System.getProperty("java.home") + "/bin/";

  private Monitor() {}

  static void round(Table table) throws Exception {
    Process jvm = new ProcessBuilder(Run.JAVA, "-cp", Run.CLASSES, "EndedThread")
                      .redirectError(Run.ERRORS.toFile())
                      .start();
    try {
      jvm.inputReader().readLine();
      String pid = Long.toString(jvm.pid());
      String list = "Listing the JVMs (the peer is jps), ms";
      table.add(list, Profiler.PEER, milliseconds(List.of(BIN + "jps", "-l")));
      table.add(list, milliseconds(List.of(Run.TOOL, "ps")), Target.ratioAtMost(0.05));
      String reading = "One reading of a JVM (the peer is jstat), ms";
      table.add(reading, Profiler.PEER, milliseconds(List.of(BIN + "jstat", "-gc", pid)));
      table.add(reading, milliseconds(List.of(Run.TOOL, "stat", pid)), Target.ratioAtMost(0.05));
    } finally {
      jvm.destroy();
      jvm.waitFor();
    }
  }

  /** A shell times it, since Java's own way to start a process takes as long as jloupe does. */
  private static double milliseconds(List<String> command) throws Exception {
    ProcessBuilder shell = new ProcessBuilder("bash", "-c",
        "LC_ALL=C; start=$EPOCHREALTIME; \"$@\" >/dev/null && echo $start $EPOCHREALTIME", "bash");
    shell.command().addAll(command);
    Process process = shell.redirectError(Redirect.appendTo(Run.ERRORS.toFile())).start();
    String times = process.inputReader().readLine();
    if (process.waitFor() != 0)
      throw new IOException(String.join(" ", command) + " failed. See " + Run.ERRORS);
    String[] ends = times.split(" ");
    return 1e3 * (Double.parseDouble(ends[1]) - Double.parseDouble(ends[0]));
  }
}
