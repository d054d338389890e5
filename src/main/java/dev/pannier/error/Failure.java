package dev.pannier.error;

import org.jspecify.annotations.Nullable;

/**
 * Something went wrong that the user can mend. The message says what failed, where, and what to do.
 * It reaches logs and alerts, so it quotes no record's values.
 */
public class Failure extends RuntimeException {
  public Failure(String message) {
    super(message);
  }

  public Failure(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** The line to show for any exception: the first failure among its causes, without secrets. */
  public static String describe(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof Failure) {
        return Secrets.hide(String.valueOf(cause.getMessage()));
      }
    }
    return Secrets.hide("unexpected " + thrown + " (--verbose shows where)");
  }
}
