import com.sun.tools.attach.VirtualMachine;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/** Attaches to a JVM that has 50,000 classes and one busy thread. */
final class Attach {
  private static final String PAUSE = "Longest pause of a thread on attach, ms";
  private static final String DELAY = "From the attach command to the first sample, ms";
  private static final List<String> PROGRAM = List.of("ManyClasses");

  private Attach() {}

  static void round(Table table) throws Exception {
    table.hold(DELAY, Target.atMost(100));
    table.hold(PAUSE, Target.atMost(10));
    table.addBaseline(PAUSE, longestPause(PROGRAM, pid -> {}));
    for (Profiler profiler : Profiler.values()) {
      Instant[] commanded = new Instant[1];
      double pause = longestPause(PROGRAM, pid -> commanded[0] = start(profiler, pid));
      table.add(DELAY, profiler, Duration.between(commanded[0], firstSample()).toNanos() / 1e6);
      table.add(PAUSE, profiler, pause);
    }
  }

  interface Action {
    void on(String pid) throws Exception;
  }

  /** In milliseconds, of a program that runs PauseWatch. */
  static double longestPause(List<String> program, Action action) throws Exception {
    Files.deleteIfExists(Profiler.RECORDING);
    List<String> command = new ArrayList<>(List.of(Run.JAVA, "-cp", Run.CLASSES));
    command.addAll(program);
    Process jvm = new ProcessBuilder(command).redirectError(Run.ERRORS.toFile()).start();
    try (BufferedReader output = jvm.inputReader()) {
      output.readLine();
      Thread.sleep(500); // For the compilers to finish.
      jvm.getOutputStream().write('\n');
      jvm.getOutputStream().flush();
      Thread.sleep(200);
      action.on(Long.toString(jvm.pid()));
      Thread.sleep(500);
      jvm.getOutputStream().close();
      double pause = output.lines()
                         .filter(line -> line.matches("\\d+"))
                         .mapToDouble(Double::parseDouble)
                         .findFirst()
                         .orElseThrow()
          / 1e6;
      jvm.waitFor();
      return pause;
    } finally {
      jvm.destroy();
    }
  }

  /**
   * Returns when the command was given. The peer's jar has no launcher, so its time begins later
   * than jloupe's: with the JVM's attach listener already connected.
   */
  private static Instant start(Profiler profiler, String pid) throws Exception {
    if (profiler == Profiler.PEER) {
      VirtualMachine jvm = VirtualMachine.attach(pid);
      Instant now = Instant.now();
      jvm.loadAgentPath(profiler.library.toString(), "start,event=cpu,file=" + Profiler.RECORDING);
      jvm.detach();
      return now;
    }
    Instant now = Instant.now();
    Process tool =
        new ProcessBuilder(Run.TOOL, "start", "-o", Profiler.RECORDING.toString(), pid).start();
    if (tool.waitFor() != 0)
      throw new IOException(new String(tool.getErrorStream().readAllBytes()));
    return now;
  }

  private static Instant firstSample() throws IOException {
    return RecordingFile.readAllEvents(Profiler.RECORDING)
        .stream()
        .filter(event -> event.getEventType().getName().equals("jdk.ExecutionSample"))
        .map(RecordedEvent::getStartTime)
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }
}
