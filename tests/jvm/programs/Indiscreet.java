import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;

/**
 * Passes its arguments to all that the JDK's recorder watches: errors, files and child processes.
 * It then works until the file `go` exists. It is also a Java agent that does nothing.
 */
public final class Indiscreet {
  public static void premain(String options) {}

  public static void main(String[] args) throws IOException, InterruptedException {
    for (String argument : args) {
      // The recorder pools a string that it sees again.
      for (int i = 0; i < 3; i++) Cpu.sink += new Error(argument).hashCode();
      File file = new File("written", argument.replace('/', '_'));
      file.getParentFile().mkdir();
      try (FileOutputStream out = new FileOutputStream(file)) {
        out.write(1);
      }
    }
    new ProcessBuilder("true", args[0]).start().waitFor();
    Cpu.burn(50);
    System.out.println("ready");
    while (!new File("go").exists()) {
      Cpu.burn(2);
      Thread.sleep(20);
    }
  }
}
