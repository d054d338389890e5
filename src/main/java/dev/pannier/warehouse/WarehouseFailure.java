package dev.pannier.warehouse;

import dev.pannier.error.Failure;
import dev.pannier.error.Secrets;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The warehouse is at fault, or refused a statement. Nothing of the transaction remains. */
public sealed class WarehouseFailure extends Failure permits AlterationBlocked {
  private final boolean causedByValue;

  public WarehouseFailure(String message, @Nullable Throwable cause) {
    this(message, cause, false);
  }

  WarehouseFailure(String message, @Nullable Throwable cause, boolean causedByValue) {
    super(message, cause);
    this.causedByValue = causedByValue;
  }

  /** For a broken connection, the driver's own message says nothing of why it broke. */
  public static String messageOf(SQLException refusal) {
    String message = String.valueOf(refusal.getMessage());
    return refusal.getCause() instanceof IOException broken && broken.getMessage() != null
        ? message.replaceFirst("\\.?$", "") + " (" + broken.getMessage() + ")."
        : message;
  }

  /** Whether one row's value, rather than the statement or the server, was the trouble. */
  public boolean isCausedByValue() {
    return causedByValue;
  }

  /** The database's whole message. It may quote values, so it is not for logs or alerts. */
  public String detail() {
    return Secrets.hide(
        String.valueOf((getCause() instanceof SQLException cause ? cause : this).getMessage()));
  }
}
