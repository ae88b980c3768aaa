/** Prints where the JVM looks for its own libraries. */
public final class BootLibraryPath {
  public static void main(String[] args) {
    System.out.println(System.getProperty("sun.boot.library.path"));
  }
}
