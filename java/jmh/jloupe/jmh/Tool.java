package jloupe.jmh;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jloupe.internal.Installation;

/** One command line of {@code jloupe}. */
final class Tool {
  private final List<String> words = new ArrayList<>();

  Tool(String... first) {
    words.add(Xctrace.IS_USED ? "jloupe" : Installation.home().resolve("bin/jloupe").toString());
    add(Arrays.asList(first));
  }

  Tool add(List<?> more) {
    more.forEach(word -> words.add(word.toString()));
    return this;
  }

  List<String> words() {
    return words;
  }

  /** Asks {@code jloupe --for-jmh}, and returns the fields of each line of its answer. */
  static List<String[]> ask(Object... question) throws IOException {
    List<String[]> rows = new ArrayList<>();
    for (String line : new Tool("--for-jmh").add(Arrays.asList(question)).run().split("\n")) {
      if (line.indexOf('\t') >= 0) // A message has no tab.
        rows.add(line.split("\t"));
    }
    return rows;
  }

  /** Returns its messages and its output. */
  String run() throws IOException {
    Path output = Files.createTempFile("jloupe-", ".txt");
    try {
      int status = new ProcessBuilder(words)
                       .redirectErrorStream(true)
                       .redirectOutput(output.toFile())
                       .start()
                       .waitFor();
      String text = new String(Files.readAllBytes(output), StandardCharsets.UTF_8);
      if (status != 0)
        throw new IOException(text.trim());
      return text;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      Files.delete(output);
    }
  }
}
