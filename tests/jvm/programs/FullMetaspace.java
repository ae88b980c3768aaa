import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** Fills 92% of a limited Metaspace with copies of a class, and then takes Commanded's steps. */
public final class FullMetaspace extends ClassLoader {
  private static final List<Class<?>> COPIES = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    byte[] bytes = Files.readAllBytes(Paths.get("classes", "CountedCalls.class"));
    Cpu.sink = Commanded.Work.step(0);
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      while (pool.getName().equals("Metaspace")
          && pool.getUsage().getCommitted() < 0.92 * pool.getUsage().getMax()) {
        COPIES.add(new FullMetaspace().defineClass(null, bytes, 0, bytes.length));
      }
    }
    Commanded.main(args);
  }
}
