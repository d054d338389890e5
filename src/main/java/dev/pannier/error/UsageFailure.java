package dev.pannier.error;

/** Wrong usage or configuration, found before anything ran. */
public final class UsageFailure extends Failure {
  public UsageFailure(String message) {
    super(message);
  }
}
