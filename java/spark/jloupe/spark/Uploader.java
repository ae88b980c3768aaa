package jloupe.spark;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Copies the numbered files of a loop to a folder of Hadoop's, and deletes the finished ones. */
final class Uploader {
  private final File spool;
  private final Configuration hadoop;
  private final Path folder;
  private final String prefix;
  private int copies;
  private Path partialCopy;

  Uploader(File spool, Configuration hadoop, Path folder, String prefix) {
    this.spool = spool;
    this.hadoop = hadoop;
    this.folder = folder;
    this.prefix = prefix;
  }

  /**
   * The newest file is still growing, unless the recording has ended. It is readable all the same.
   */
  void upload(boolean hasEnded) throws IOException {
    File[] files = spool.listFiles((parent, name) -> name.matches("\\d+\\.jfr"));
    if (files == null)
      throw new IOException(spool + " is gone");
    Arrays.sort(files,
        Comparator.comparingLong(file -> Long.parseLong(file.getName().replace(".jfr", ""))));
    for (int i = 0; i < files.length; i++) {
      boolean isFinished = hasEnded || i + 1 < files.length;
      copy(files[i], isFinished);
      if (isFinished)
        Files.delete(files[i].toPath());
    }
  }

  /**
   * Readers pass over a name with a dot first, so none meets half a copy. HDFS and S3 cannot
   * replace a file, so each copy has a new name, and the one before goes last. Readers count what
   * both hold once.
   */
  private void copy(File file, boolean isFinished) throws IOException {
    FileSystem system = folder.getFileSystem(hadoop);
    String ending = isFinished ? ".jfr" : ".part" + ++copies + ".jfr";
    Path target = new Path(folder, prefix + "-" + file.getName().replace(".jfr", ending));
    Path draft = new Path(folder, "." + prefix + "-" + file.getName());
    try (OutputStream out = system.create(draft, true)) {
      Files.copy(file.toPath(), out);
    }
    system.delete(target, false); // An attempt that failed later may have left it.
    if (!system.rename(draft, target))
      throw new IOException("cannot rename " + draft);
    Path outdated = partialCopy;
    partialCopy = isFinished ? null : target;
    if (outdated != null)
      system.delete(outdated, false);
  }
}
