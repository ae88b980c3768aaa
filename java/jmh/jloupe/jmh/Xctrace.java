package jloupe.jmh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.BenchmarkResultMetaData;

/** On macOS there is no agent. The {@code jloupe} on the PATH runs each fork under xctrace. */
final class Xctrace {
  static final String PROPERTY = "jloupe.jmh.xctrace";
  static final boolean IS_USED =
      Boolean.getBoolean(PROPERTY) || System.getProperty("os.name", "").startsWith("Mac");

  private final String template;

  Xctrace(Class<?> profiler, String template) throws ProfilerException {
    this.template = template;
    if (Boolean.getBoolean(TrialProfiler.FORK_PROPERTY))
      return;
    try {
      Tool.ask("ratios"); // An older release fails here.
    } catch (IOException e) {
      throw new ProfilerException(
          profiler.getName() + " needs jloupe on the PATH here: " + e.getMessage());
    }
  }

  /** The words before a fork's {@code java}. */
  List<String> commandFor(Path recording) {
    return new Tool(
        "record", "--xctrace", "--template", template, "--quiet", "-o", recording.toString(), "--")
        .words();
  }

  /** The tool's options for the measurement iterations. xctrace has recorded all of the fork. */
  static List<String> measurementIn(Path recording, BenchmarkResultMetaData times, Window window)
      throws IOException {
    long millis = Long.parseLong(Tool.ask("start", recording).get(0)[1]);
    if (times == null || millis == 0 || times.getStopTime() <= millis)
      throw new IOException("The trace has no time in common with the measurement: " + recording);
    return window.options(
        Math.max(0, times.getMeasurementTime() - millis), times.getStopTime() - millis);
  }
}
