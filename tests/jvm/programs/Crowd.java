import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Has 300 idle threads, then some busy ones, and closes a channel, which takes a queued signal. */
public final class Crowd {
  private Crowd() {}

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 300; i++) Waiters.daemon("idle", Crowd::idle);
    Pipe pipe = Pipe.open();
    Thread reader = Waiters.daemon("reader", () -> read(pipe));
    List<Thread> busy = new ArrayList<>();
    for (int i = 0; i < 3; i++) busy.add(Waiters.daemon("busy" + i, Crowd::work));
    long most = 0;
    for (Thread thread : busy) {
      for (; thread.isAlive(); thread.join(10)) most = Math.max(most, queuedSignals());
    }
    Cpu.fact("queued", most);
    pipe.source().close();
    reader.join();
  }

  private static Object idle() {
    while (true) LockSupport.park();
  }

  private static Object work() {
    Cpu.fact(Thread.currentThread().getName(), Cpu.burn(400));
    return null;
  }

  private static Object read(Pipe pipe) throws IOException {
    try {
      pipe.source().read(ByteBuffer.allocate(1));
    } catch (AsynchronousCloseException e) {
      Cpu.fact("reader-woken", 1);
    }
    return null;
  }

  private static long queuedSignals() throws IOException {
    for (String line : Files.readAllLines(Paths.get("/proc/self/status"))) {
      if (line.startsWith("SigQ:"))
        return Long.parseLong(line.split("[\t/]")[1]);
    }
    throw new IllegalStateException("the kernel counts no queued signals");
  }
}
