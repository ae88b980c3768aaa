package jloupe;

import java.io.IOException;
import java.nio.file.Path;
import jloupe.internal.Installation;

/** A recording from {@link Profiler#record}, for try-with-resources. */
public final class Recording implements AutoCloseable {
  private final Profiler profiler;
  private final Path file;
  private boolean isClosed;
  private final Thread closer = new Thread(this::closeAtExit, "jloupe recording closer");

  Recording(Profiler profiler, Path file) {
    this.profiler = profiler;
    this.file = file;
  }

  /** Neither System.exit nor a signal leaves a try-with-resources block. */
  void closeWhenJvmExits() {
    try {
      Runtime.getRuntime().addShutdownHook(closer);
    } catch (IllegalStateException exiting) {
      // The caller is a shutdown hook itself, and the JVM waits for that.
    }
  }

  private void closeAtExit() {
    try {
      close();
    } catch (IOException | IllegalStateException e) {
      System.err.println("jloupe: " + file + " was not written: " + e.getMessage());
    }
  }

  /**
   * Says where it is written.
   *
   * @return an absolute path
   */
  public Path getFile() {
    return file;
  }

  /**
   * Stops it and writes its file. Later calls do nothing.
   *
   * @throws IOException if the file cannot be written. {@link Profiler#dump} can then try another
   */
  @Override
  public synchronized void close() throws IOException {
    if (isClosed)
      return;
    isClosed = true;
    try {
      profiler.execute("stop," + Installation.fileOption(file));
    } finally {
      forgetCloser();
    }
  }

  private void forgetCloser() {
    try {
      Runtime.getRuntime().removeShutdownHook(closer);
    } catch (IllegalStateException exiting) {
      // The hook has been started, and finds nothing left to do.
    }
  }
}
