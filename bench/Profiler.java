import java.nio.file.Path;

/** The two agents. They take the same options. */
enum Profiler {
  PEER("build/bench/libasyncProfiler.so", "build/bench/aarch64/libasyncProfiler.so"),
  JLOUPE("build/lib/libjloupe.so", "build/aarch64-soak/lib/libjloupe.so");

  static final Path RECORDING = Path.of("build/bench/profile.jfr");

  final Path library;
  private final Path aarch64Library;

  Profiler(String library, String aarch64Library) {
    this.library = Path.of(library).toAbsolutePath();
    this.aarch64Library = Path.of(aarch64Library).toAbsolutePath();
  }

  String flag(String options) {
    return flagOf(library, options);
  }

  String aarch64Flag(String options) {
    return flagOf(aarch64Library, options);
  }

  private static String flagOf(Path library, String options) {
    return "-agentpath:" + library + "=start," + options + ",file=" + RECORDING;
  }
}
