package dev.pannier.error;

/** A failure that every other fetch would meet too, such as refused credentials. */
public final class FatalFailure extends Failure {
  public FatalFailure(String message) {
    super(message);
  }
}
