package jloupe.jmh;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import jloupe.Profiler;
import jloupe.internal.Installation;

/** A JVM has one recording, so the profilers of a run share it. JMH calls them on one thread. */
final class SharedRecording {
  private static final Map<Class<?>, Request> REQUESTS = new HashMap<>();
  private static Path file;
  private static int users;
  private static boolean areTotalsRead;
  private static String totalsAtStop;

  /** What one profiler wants recorded. */
  static final class Request {
    final String events;
    final long interval;
    final String options;

    /** The events are separated by commas. The interval is in nanoseconds. */
    Request(String events, long interval, String options) {
      this.events = events.replace(',', '+');
      this.interval = interval;
      this.options = options;
    }

    @Override
    public String toString() {
      return "event=" + events + ",period=" + interval + "ns" + options;
    }
  }

  private SharedRecording() {}

  /** JMH makes all profilers before it starts any, and makes them anew for each benchmark. */
  static void announce(Class<?> profiler, Request request) {
    REQUESTS.put(profiler, request);
    if (users > 0)
      abandon();
  }

  static void start() throws IOException {
    if (users++ > 0)
      return;
    areTotalsRead = false;
    totalsAtStop = null;
    Set<String> events = new LinkedHashSet<>();
    long interval = Long.MAX_VALUE;
    StringBuilder options = new StringBuilder();
    for (Request request : REQUESTS.values()) {
      events.add(request.events);
      interval = Math.min(interval, request.interval);
      options.append(request.options);
    }
    file = Files.createTempFile("jloupe-", ".jfr");
    file.toFile().deleteOnExit();
    Request all = new Request(String.join("+", events), interval, options.toString());
    Profiler.getInstance().execute("start," + all + "," + Installation.fileOption(file));
  }

  /** Another profiler may have stopped the recording just now, as JMH calls them in turn. */
  static String totals() throws IOException {
    areTotalsRead = true;
    return totalsAtStop != null ? totalsAtStop : Profiler.getInstance().execute("totals");
  }

  /** The first caller stops it, and each gets a copy. */
  static void finish(Path copy) throws IOException {
    stopIfRunning();
    // A plain copy would pass the temporary file's private mode on to all that is made from it.
    try (OutputStream out = Files.newOutputStream(copy)) {
      Files.copy(file, out);
    }
    if (--users > 0)
      return;
    Files.delete(file);
    REQUESTS.clear();
  }

  /** Without forks, a benchmark that throws leaves its recording to the next. */
  private static void abandon() {
    users = 0;
    try {
      stopIfRunning();
    } catch (IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void stopIfRunning() throws IOException {
    try {
      if (areTotalsRead)
        totalsAtStop = totals();
      Profiler.getInstance().execute("stop");
    } catch (IllegalStateException notRunning) {
      // Another profiler of this run, or the benchmark itself, has stopped it.
    }
  }
}
