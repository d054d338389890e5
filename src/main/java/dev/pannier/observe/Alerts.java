package dev.pannier.observe;

import dev.pannier.common.Failure;
import dev.pannier.config.AlertConfig;
import dev.pannier.config.Project;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Announces each condition once when it begins and once when it clears, on every channel. */
public final class Alerts {
  private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  /** A channel is known by its place in the list, so that mending its address keeps its backlog. */
  private record Channel(String name, AlertConfig config, Backoff backoff) {}

  private final List<Channel> channels = new ArrayList<>();
  private final AlertFile file;
  private final Supplier<CamelContext> camel;

  public Alerts(Project project, Supplier<CamelContext> camel) {
    this.file = new AlertFile(project.dataFolder());
    this.camel = camel;
    for (AlertConfig config : project.settings().alerts()) {
      String kind = config instanceof AlertConfig.Webhook ? "webhook" : "email";
      long earlier = channels.stream().filter(channel -> channel.name().startsWith(kind)).count();
      channels.add(new Channel(kind + "-" + (earlier + 1), config, new Backoff(LONGEST_PAUSE)));
    }
  }

  /** Notes the alerts that findings call for. {@link #deliver} sends them. */
  public void note(String route, List<Finding> findings) {
    if (!channels.isEmpty()) {
      file.update(
          state ->
              state
                  .apply(route, findings)
                  .forEach(
                      alert -> channels.forEach(channel -> state.enqueue(channel.name(), alert))));
    }
  }

  /**
   * Sends what is due, in order. What a channel does not take stays for a later call or process.
   */
  public void deliver() {
    for (Channel channel : channels) {
      if (!channel.backoff().isPausing() && file.read().next(channel.name()).isPresent()) {
        file.exclusively(channel.name(), () -> drain(channel));
      }
    }
  }

  private void drain(Channel channel) {
    for (Optional<Alert> next = file.read().next(channel.name());
        next.isPresent();
        next = file.read().next(channel.name())) {
      Alert alert = next.get();
      try {
        send(channel.config(), alert);
      } catch (Failure e) {
        channel.backoff().failed();
        LOG.warn(
            "an alert was not delivered to %s, and will be sent again: %s. Check alerts in config/pannier.yaml."
                .formatted(channel.name(), Failure.describe(e)),
            e);
        return;
      }
      channel.backoff().succeeded();
      file.update(state -> state.delivered(channel.name(), alert));
      LOG.info("alert sent to {}: {} {}", channel.name(), alert.route(), alert.event());
    }
  }

  private void send(AlertConfig config, Alert alert) {
    if (config instanceof AlertConfig.Email email) {
      EmailAlerts.send(camel.get(), email, alert);
    } else {
      WebhookAlerts.send((AlertConfig.Webhook) config, alert);
    }
  }
}
