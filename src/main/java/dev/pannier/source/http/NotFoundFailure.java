package dev.pannier.source.http;

import dev.pannier.error.Failure;

/** HTTP 404 or 410. For one ID or parent this means deleted; anywhere else it is a failure. */
final class NotFoundFailure extends Failure {
  NotFoundFailure(String message) {
    super(message);
  }
}
