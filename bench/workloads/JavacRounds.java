import java.util.Arrays;
import javax.tools.ToolProvider;

/** Compiles the same sources again and again in one JVM. Arguments: ROUNDS, then those of javac. */
public final class JavacRounds {
  public static void main(String[] args) {
    String[] arguments = Arrays.copyOfRange(args, 1, args.length);
    for (int left = Integer.parseInt(args[0]); left > 0; left--) {
      if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0)
        throw new IllegalStateException("javac failed");
    }
  }
}
