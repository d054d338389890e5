package dev.pannier.serve.upstream;

import dev.pannier.source.camel.CallRefused;
import java.util.List;
import java.util.Optional;
import org.apache.camel.Exchange;
import org.apache.camel.Route;
import org.apache.camel.support.RoutePolicySupport;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/** Sees how one of the project's Camel routes fares on its way to `pannier:`. */
final class UpstreamPolicy extends RoutePolicySupport {
  private final String file;
  private final List<String> feeds;
  private @Nullable Route route;
  private boolean worked;
  private @Nullable Throwable last;
  private @Nullable Throwable unreported;

  UpstreamPolicy(String file, List<String> feeds) {
    this.file = file;
    this.feeds = feeds;
  }

  List<String> feeds() {
    return feeds;
  }

  @Override
  public synchronized void onInit(Route watched) {
    super.onInit(watched);
    route = watched;
  }

  @Override
  public synchronized void onExchangeDone(Route watched, Exchange exchange) {
    Throwable thrown = exchange.getException();
    if (thrown == null || isRefusal(thrown)) {
      worked = true;
      last = null;
    } else {
      last = thrown;
      unreported = thrown;
    }
  }

  /** What `pannier:` throws has been announced by the run that refused the call. */
  private static boolean isRefusal(Throwable thrown) {
    return thrown instanceof CallRefused
        || (thrown.getCause() != null && isRefusal(thrown.getCause()));
  }

  /** Whether a message has come through. Until then, a restart is no sign of recovery. */
  synchronized boolean hasWorked() {
    return worked;
  }

  /**
   * What is wrong now, or went wrong since the last call. It gives only the kind of an exception,
   * whose message may quote a record.
   */
  synchronized Optional<String> takeProblem() {
    Throwable thrown = unreported != null ? unreported : last;
    unreported = null;
    if (thrown != null) {
      return Optional.of(
          "a step in %s threw %s. The log of serve says why."
              .formatted(file, thrown.getClass().getSimpleName()));
    }
    if (route != null
        && route.getConsumer() instanceof ScheduledPollConsumer polling
        && polling.getErrorCounter() > 0) {
      // A poll that succeeds again ends this problem, whether or not it finds a message.
      worked = true;
      return Optional.of("the from of " + file + " cannot be polled. The log of serve says why.");
    }
    return Optional.empty();
  }
}
