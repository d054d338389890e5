package dev.pannier.collect;

import dev.pannier.error.Failure;

/** The {@link ExtractGuard} has stopped an extract. Nothing of it was stored. */
public final class GuardRefusal extends Failure {
  GuardRefusal(String message) {
    super(message);
  }
}
