package dev.pannier.warehouse.postgres;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import jdk.net.ExtendedSocketOptions;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * A socket that fails when the server goes silent. A time limit cannot tell that from a long
 * statement, so whenever a read or a write is stuck, it asks whether the server is working on it.
 */
final class WatchedSocket extends Socket {
  /** Writes are cut to this size, so that one over a slow line shows progress. */
  private static final int WRITE_BYTES = 1 << 16;

  private interface Transfer {
    int run() throws IOException;
  }

  private final Backend backend;
  private final Timeouts timeouts;
  private final AtomicInteger underWay = new AtomicInteger();
  private final AtomicLong begun = new AtomicLong();
  private volatile @Nullable RepeatingTask watch;
  private volatile boolean silent;
  private long begunAtLastCheck;
  private int failedChecks;

  WatchedSocket(Backend backend, Timeouts timeouts) {
    this.backend = backend;
    this.timeouts = timeouts;
  }

  @Override
  public void connect(SocketAddress server, int timeoutMillis) throws IOException {
    super.connect(server, timeoutMillis);
    // The system's own first keepalive comes after two hours.
    if (supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
      setOption(ExtendedSocketOptions.TCP_KEEPIDLE, Timeouts.CHECKS * timeouts.checkSeconds());
      setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, timeouts.checkSeconds());
      setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, Timeouts.CHECKS);
    }
    watch = new RepeatingTask("warehouse-watch", timeouts.check(), this::check);
  }

  private void check() {
    boolean fine = !isStuck() || backend.isWorking() || !isStuck();
    begunAtLastCheck = begun.get();
    failedChecks = fine ? 0 : failedChecks + 1;
    if (failedChecks == Timeouts.CHECKS) {
      silent = true;
      Uncheck.run(this::close);
      backend.terminate();
    }
  }

  private boolean isStuck() {
    return underWay.get() > 0 && begun.get() == begunAtLastCheck;
  }

  private int watched(Transfer transfer) throws IOException {
    begun.incrementAndGet();
    underWay.incrementAndGet();
    try {
      return transfer.run();
    } catch (IOException e) {
      throw silent ? new SocketException("the server has stopped answering") : e;
    } finally {
      underWay.decrementAndGet();
    }
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return new FilterInputStream(super.getInputStream()) {
      @Override
      public int read() throws IOException {
        return watched(in::read);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return watched(() -> in.read(bytes, offset, length));
      }
    };
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return new FilterOutputStream(super.getOutputStream()) {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
          int start = offset + done;
          int part = Math.min(WRITE_BYTES, length - done);
          done +=
              watched(
                  () -> {
                    out.write(bytes, start, part);
                    return part;
                  });
        }
      }
    };
  }

  @Override
  public synchronized void close() throws IOException {
    RepeatingTask running = watch;
    if (running != null) {
      running.close();
    }
    super.close();
  }
}
