package dev.pannier.app;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Something that several users share, and that is closed when the last of them lets go. */
public final class ReferenceCounted<T> implements AutoCloseable {
  private final T value;
  private final Consumer<T> closing;
  private final AtomicInteger users = new AtomicInteger(1);

  /** The caller is its first user. */
  public ReferenceCounted(T value, Consumer<T> closing) {
    this.value = value;
    this.closing = closing;
  }

  public T get() {
    return value;
  }

  /** Adds a user. Only one that has not let go yet may do so. */
  public ReferenceCounted<T> retain() {
    users.incrementAndGet();
    return this;
  }

  @Override
  public void close() {
    if (users.decrementAndGet() == 0) {
      closing.accept(value);
    }
  }
}
