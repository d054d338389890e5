package dev.pannier.source;

/** A source that records come to by themselves, so that `serve` can listen to it. */
public interface Watched extends Source {
  /**
   * Begins listening. Nothing is connected to yet.
   *
   * @param wake asks for a look at once, rather than at the next tick
   */
  Arrivals watch(Runnable wake);
}
