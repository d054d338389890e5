package dev.pannier.alert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.alert.channel.EmailChannel;
import dev.pannier.alert.channel.WebhookChannel;
import dev.pannier.config.AlertConfig;
import dev.pannier.config.Project;
import dev.pannier.error.Failure;
import dev.pannier.io.Backoff;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Announces each condition once when it begins and once when it clears, on every channel. */
public final class Alerts {
  private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  /** A channel is known by its place in the list, so that mending its address keeps its backlog. */
  private record Channel(String name, AlertConfig config, Backoff backoff) {}

  private final AlertFile file;
  private volatile List<Channel> channels = List.of();
  private volatile @Nullable SharedConditions shared;
  private volatile Supplier<CamelContext> camel;

  /** Takes the warehouse if other machines can work in it too, and otherwise null. */
  public Alerts(Project project, @Nullable Warehouse common, Supplier<CamelContext> camel) {
    this.file = new AlertFile(project.dataFolder());
    this.camel = camel;
    configure(project, common, camel);
  }

  /** Follows a changed configuration, also for the runs that began under an earlier one. */
  public void configure(Project project, @Nullable Warehouse common, Supplier<CamelContext> camel) {
    List<Channel> configured = new ArrayList<>();
    for (AlertConfig config : project.settings().alerts()) {
      String kind = config instanceof AlertConfig.Webhook ? "webhook" : "email";
      long earlier = configured.stream().filter(channel -> channel.name().startsWith(kind)).count();
      configured.add(new Channel(kind + "-" + (earlier + 1), config, new Backoff(LONGEST_PAUSE)));
    }
    this.shared = common == null ? null : new SharedConditions(common);
    this.camel = camel;
    this.channels = List.copyOf(configured);
  }

  /** Notes the alerts that findings call for. {@link #deliver} sends them. */
  public void note(String route, List<Finding> findings) {
    note(Map.of(route, findings));
  }

  /** The same for several routes. */
  public void note(Map<String, List<Finding>> findings) {
    if (channels.isEmpty()) {
      return;
    }
    SharedConditions others = shared;
    if (others != null) {
      try {
        noteWithOthers(others, findings);
        return;
      } catch (WarehouseFailure e) {
        LOG.debug("what other machines have announced is out of reach", e);
      }
    }
    file.update(state -> apply(state, findings));
  }

  private void noteWithOthers(SharedConditions others, Map<String, List<Finding>> findings) {
    Map<String, JsonNode> seen = others.read();
    file.update(state -> state.adopt(seen));
    AlertState trial = file.read();
    apply(trial, findings);
    if (!trial.differingFrom(seen).isEmpty()) {
      // The alert is queued here before the others learn of it: a kill repeats it, but loses none.
      others.update(
          latest -> {
            file.update(
                state -> {
                  state.adopt(latest);
                  apply(state, findings);
                });
            return file.read().differingFrom(latest);
          });
    }
  }

  private void apply(AlertState state, Map<String, List<Finding>> findings) {
    findings.forEach(
        (route, found) -> {
          for (Alert alert : state.apply(route, found)) {
            channels.forEach(channel -> state.enqueue(channel.name(), alert));
          }
        });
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
      EmailChannel.send(camel.get(), email, alert);
    } else {
      WebhookChannel.send((AlertConfig.Webhook) config, alert);
    }
  }
}
