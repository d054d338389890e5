package dev.pannier.source.camel;

import dev.pannier.error.Failure;
import org.jspecify.annotations.Nullable;

/** A call to `pannier:` that reached its route, which did not store it. */
public final class CallRefused extends Failure {
  CallRefused(String route, String reason, @Nullable Throwable cause) {
    super("pannier:" + route + " stored nothing: " + reason, cause);
  }
}
