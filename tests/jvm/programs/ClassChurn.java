import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.function.LongUnaryOperator;

/**
 * Loads, runs and unloads classes so that their addresses are reused. The arguments are the CPU
 * time in all, in milliseconds, and for each class, in microseconds. Class number N is VictimN, its
 * method is workN, and they run in the order of their numbers. It makes the file "hundred" after
 * that many classes, and ends early if the file "stop" exists.
 */
public final class ClassChurn {
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    String template = classFile("Victim00000.class");
    long end = Cpu.now() + Long.parseLong(args[0]) * Cpu.MILLISECOND;
    long each = Long.parseLong(args[1]) * 1000;
    long classesPerCollection = 32 * Cpu.MILLISECOND / each;
    int count = 0;
    System.out.println("ready");
    while (Cpu.now() < end && !new File("stop").exists()) {
      String number = Integer.toString(100_000 + ++count).substring(1);
      run(Loader.define(template.replace("00000", number).getBytes(StandardCharsets.ISO_8859_1)),
          each);
      if (count % classesPerCollection == 0)
        System.gc();
      if (count == 100)
        new File("hundred").createNewFile();
    }
    Cpu.fact("classes", count);
    Cpu.fact("unloaded", Loader.unloadedClasses());
  }

  static void run(Class<?> victim, long nanoseconds) throws ReflectiveOperationException {
    LongUnaryOperator work = (LongUnaryOperator) victim.getConstructor().newInstance();
    long end = Cpu.now() + nanoseconds;
    while (Cpu.now() < end) {
      for (int i = 0; i < 40; i++) Cpu.sink = work.applyAsLong(i);
    }
  }

  static String classFile(String name) throws IOException {
    try (InputStream in = ClassChurn.class.getResourceAsStream(name)) {
      byte[] bytes = new byte[in.available()];
      new DataInputStream(in).readFully(bytes);
      return new String(bytes, StandardCharsets.ISO_8859_1);
    }
  }
}
