import java.lang.instrument.ClassDefinition;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.function.Supplier;

/**
 * Its own Java agent. Each argument is one step, with actions between commas. After the actions it
 * prints the version of Target, which it asks for once.
 */
public final class Redefining {
  private static Instrumentation agent;
  private static byte[] original;

  static final class Target {
    static String version(int unused) {
      Supplier<String> version = Versions::get0;
      return version.get();
    }
  }

  /** Target's versions differ only in an argument of a bootstrap method. */
  static final class Versions {
    static String get0() {
      return "0";
    }

    static String get1() {
      return "1";
    }

    static String get2() {
      return "2";
    }
  }

  /** Turns Target's version 0 into version 2. */
  private static final class Patch implements ClassFileTransformer {
    @Override
    public byte[] transform(
        ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
      return type == Target.class ? replace(bytes, "get0", "get2") : null;
    }
  }

  private static final Patch PATCH = new Patch();

  private Redefining() {}

  public static void premain(String options, Instrumentation instrumentation) {
    agent = instrumentation;
  }

  private static byte[] replace(byte[] bytes, String from, String to) {
    String text = new String(bytes, StandardCharsets.ISO_8859_1);
    return text.replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
  }

  private static void redefine(byte[] bytes) throws Exception {
    agent.redefineClasses(new ClassDefinition(Target.class, bytes));
  }

  private static void defineVersion(int version) throws Exception {
    redefine(replace(original, "get0", "get" + version));
  }

  private static void beRefused() throws Exception {
    try {
      redefine(replace(original, "(I)", "(S)"));
      throw new AssertionError("the JVM took another signature");
    } catch (UnsupportedOperationException expected) {
      Cpu.sink++;
    }
  }

  private static void race() throws Exception {
    System.out.println("racing");
    int wrong = 0;
    for (int round = 0; !Files.exists(Paths.get("enough")); round++) {
      defineVersion(round % 3);
      Thread.sleep(round % 4);
      if (round % 5 == 0)
        agent.retransformClasses(Target.class);
      if (!Target.version(0).equals(String.valueOf(round % 3)))
        wrong++;
    }
    Cpu.fact("wrong", wrong);
  }

  private static void act(String action) throws Exception {
    switch (action) {
      case "define1":
        defineVersion(1);
        break;
      case "define2":
        defineVersion(2);
        break;
      case "refused":
        beRefused();
        break;
      case "retransform":
        agent.retransformClasses(Target.class);
        break;
      case "add":
        agent.addTransformer(PATCH, true);
        break;
      case "remove":
        agent.removeTransformer(PATCH);
        break;
      case "race":
        race();
        break;
      case "nothing":
        break;
      default:
        throw new IllegalArgumentException(action);
    }
  }

  public static void main(String[] args) throws Exception {
    original = Files.readAllBytes(Paths.get("classes", "Redefining$Target.class"));
    Target.version(0);
    for (int step = 1;; step++) {
      Commanded.await(step);
      for (String action : args[step - 1].split(",")) act(action);
      System.out.println("version " + Target.version(0));
    }
  }
}
