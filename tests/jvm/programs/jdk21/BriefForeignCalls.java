import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/** BriefNativeCalls with the foreign function API, and so with no library of its own. */
public final class BriefForeignCalls {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final MethodHandle POLL =
      LINKER.downcallHandle(LINKER.defaultLookup().find("poll").orElseThrow(),
          FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));

  private BriefForeignCalls() {}

  public static void main(String[] args) throws Throwable {
    BriefNativeCalls.alternate(() -> (int) POLL.invokeExact(0L, 0L, 0) < 0 ? 1 : 0);
  }
}
