import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;

/** In each step, makes a Point and prints what reflection knows of it. Compile with -parameters. */
public final class Reflected {
  private Reflected() {}

  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.CONSTRUCTOR, ElementType.PARAMETER, ElementType.TYPE_USE})
  @interface Marked {}

  static final class Point {
    @Marked
    Point(@Marked final int latitude, List<String> names) throws IllegalStateException {
      try {
        Cpu.sink = latitude / names.size();
      } catch (ArithmeticException e) {
        Cpu.sink = 0;
      }
    }
  }

  public static void main(String[] args) {
    for (int step = 1;; step++) {
      new Point(step, Arrays.asList());
      Constructor<?> made = Point.class.getDeclaredConstructors()[0];
      System.out.println("seen " + made.toGenericString() + Arrays.toString(made.getParameters())
          + Arrays.toString(made.getAnnotations())
          + Arrays.deepToString(made.getParameterAnnotations())
          + Arrays.toString(made.getAnnotatedParameterTypes()[0].getAnnotations()));
      Commanded.await(step);
    }
  }
}
