import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;

/** Its own Java agent. It enters IdleLoop's loop while the JVM retransforms the loop's class. */
public final class LoopEnteredMeanwhile implements ClassFileTransformer {
  private final Thread service = new Thread(IdleLoop::serve);

  public static void premain(String options, Instrumentation instrumentation) {
    Cpu.sink = new IdleLoop.Service().hashCode() + IdleLoop.Starter.count(0);
    instrumentation.addTransformer(new LoopEnteredMeanwhile(), true);
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
    if (type == IdleLoop.Service.class && !IdleLoop.Service.isEntered) {
      service.start();
      IdleLoop.awaitEntry();
    }
    return null;
  }

  public static void main(String[] args) {
    IdleLoop.takeSteps(1);
  }
}
