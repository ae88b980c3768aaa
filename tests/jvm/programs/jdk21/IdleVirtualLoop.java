import java.util.concurrent.Executors;

/** IdleLoop on a virtual thread, which is started "alone" or by an "executor". */
public final class IdleVirtualLoop {
  private IdleVirtualLoop() {}

  public static void main(String[] args) {
    if (args[0].equals("alone")) {
      Thread.startVirtualThread(IdleLoop::serve);
    } else {
      Executors.newVirtualThreadPerTaskExecutor().execute(IdleLoop::serve);
    }
    IdleLoop.awaitEntry();
    IdleLoop.takeSteps(1);
  }
}
