package dev.pannier.cli;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/**
 * Waits for SIGTERM or Ctrl-C. A shutdown hook would not do: beside it the JVM turns logging off,
 * and it cannot choose the exit code.
 */
final class StopSignal implements AutoCloseable {
  private final CountDownLatch received = new CountDownLatch(1);
  private final Map<Signal, SignalHandler> before = new HashMap<>();

  StopSignal() {
    for (Signal signal : List.of(new Signal("TERM"), new Signal("INT"))) {
      before.put(signal, Signal.handle(signal, this::receive));
    }
  }

  /** A second signal ends the process at once. */
  private void receive(Signal signal) {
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
  public void close() {
    before.forEach(Signal::handle);
  }
}
