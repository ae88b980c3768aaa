import java.nio.file.Paths;
import jloupe.Profiler;

/** Exits without closing its recording. */
public final class ExitsWhileRecording {
  public static void main(String[] args) {
    Profiler.getInstance().record(Paths.get("exit.collapsed"), "interval=1ms");
    Cpu.burn(100);
    System.exit(0);
  }
}
