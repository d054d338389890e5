package dev.pannier.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/**
 * Waits for SIGTERM or Ctrl-C. A shutdown hook would not do: beside it the JVM turns logging off,
 * and it cannot choose the exit code. The JDK's signal class is reached by reflection, since naming
 * it draws a compiler warning that cannot be suppressed.
 */
final class StopSignal implements AutoCloseable {
  private final CountDownLatch received = new CountDownLatch(1);
  private final Map<String, Object> before = new ConcurrentHashMap<>();

  StopSignal() throws ReflectiveOperationException {
    MethodHandle receive =
        MethodHandles.lookup().bind(this, "receive", MethodType.methodType(void.class));
    Object handler =
        MethodHandleProxies.asInterfaceInstance(
            Class.forName("sun.misc.SignalHandler"),
            MethodHandles.dropArguments(receive, 0, Object.class));
    for (String name : List.of("TERM", "INT")) {
      before.put(name, handle(name, handler));
    }
  }

  /** Returns the handler that was replaced. */
  private static Object handle(String name, Object handler) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    return signal
        .getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"))
        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
  }

  /** A second signal ends the process at once. */
  void receive() throws ReflectiveOperationException {
    received.countDown();
    close();
  }

  /** Also returns when the thread is interrupted. */
  void await() {
    try {
      received.await();
    } catch (InterruptedException e) {
      received.countDown();
    }
  }

  @Override
  public void close() throws ReflectiveOperationException {
    for (Map.Entry<String, Object> earlier : before.entrySet()) {
      handle(earlier.getKey(), earlier.getValue());
    }
  }
}
