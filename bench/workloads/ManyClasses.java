import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Loads 50,000 classes, and watches for pauses. */
public final class ManyClasses extends ClassLoader {
  public static void main(String[] args) throws Exception {
    ManyClasses loader = new ManyClasses();
    loader.defineCopies();
    System.gc();
    PauseWatch.run(() -> {});
    java.lang.ref.Reference.reachabilityFence(loader);
  }

  private void defineCopies() throws IOException, ClassNotFoundException {
    try (InputStream in = ManyClasses.class.getResourceAsStream("Victim00000.class")) {
      String template = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
      for (int i = 1; i <= 50_000; i++) {
        String number = Integer.toString(100_000 + i).substring(1);
        byte[] bytes = template.replace("00000", number).getBytes(StandardCharsets.ISO_8859_1);
        Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
      }
    }
  }
}
