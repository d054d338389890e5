package dev.pannier.alert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What has been announced, and what is still to be delivered to each channel. */
final class AlertState {
  /** One old dead letter in the queue must not hide new ones for ever. */
  private static final Duration RENEW_AFTER = Duration.ofDays(1);

  private static final int MOST_UNDELIVERED = 1000;

  private final ObjectNode json;

  AlertState(ObjectNode json) {
    this.json = json;
  }

  AlertState copy() {
    return new AlertState(json.deepCopy());
  }

  ObjectNode json() {
    return json;
  }

  /** Takes in findings, and returns the alerts that they call for. */
  List<Alert> apply(String route, List<Finding> findings) {
    List<Alert> alerts = new ArrayList<>();
    // Problems come first, so that a failure which moves from one half to the other never clears.
    for (Finding finding :
        findings.stream().sorted(Comparator.comparing(each -> each.problem() == null)).toList()) {
      Condition condition = finding.condition();
      JsonNode known = known(route, condition);
      Instant since = since(known);
      String problem = finding.problem();
      boolean renewed = finding.renewed() && since.plus(RENEW_AFTER).isBefore(finding.at());
      if (finding.at().isBefore(since)
          || (known.path("holds").asBoolean() == (problem != null)
              && !(renewed && problem != null))) {
        continue;
      }
      boolean announced = isAnnounced(route, condition);
      json.withObjectProperty("routes")
          .withObjectProperty(route)
          .putObject(condition.written())
          .put("holds", problem != null)
          .put("since", finding.at().toString());
      if (problem != null && (!announced || renewed)) {
        alerts.add(Alert.began(route, condition, problem, finding.at()));
      } else if (!isAnnounced(route, condition)) {
        alerts.add(Alert.cleared(route, condition, finding.at()));
      }
    }
    return alerts;
  }

  /** Takes over, for each condition, what others have announced later than this state has. */
  void adopt(Map<String, JsonNode> shared) {
    shared.forEach(
        (route, conditions) -> {
          for (Condition condition : Condition.values()) {
            JsonNode theirs = conditions.path(condition.written());
            if (since(theirs).isAfter(since(known(route, condition)))) {
              json.withObjectProperty("routes")
                  .withObjectProperty(route)
                  .set(condition.written(), theirs.deepCopy());
            }
          }
        });
  }

  /** The conditions of those routes that stand otherwise here than in what is shared. */
  Map<String, JsonNode> differingFrom(Map<String, JsonNode> shared) {
    Map<String, JsonNode> differing = new HashMap<>();
    for (Map.Entry<String, JsonNode> route : json.path("routes").properties()) {
      if (!route.getValue().equals(shared.get(route.getKey()))) {
        differing.put(route.getKey(), route.getValue());
      }
    }
    return differing;
  }

  private static Instant since(JsonNode condition) {
    return Instant.parse(condition.path("since").asText(Instant.EPOCH.toString()));
  }

  private JsonNode known(String route, Condition condition) {
    return json.path("routes").path(route).path(condition.written());
  }

  private boolean isAnnounced(String route, Condition condition) {
    return Stream.of(Condition.values())
        .anyMatch(
            other ->
                other.subject().equals(condition.subject())
                    && known(route, other).path("holds").asBoolean());
  }

  void enqueue(String channel, Alert alert) {
    ArrayNode undelivered = undelivered(channel).add(alert.toJson());
    if (undelivered.size() > MOST_UNDELIVERED) {
      undelivered.remove(0);
    }
  }

  Optional<Alert> next(String channel) {
    return Optional.ofNullable(json.path("undelivered").path(channel).get(0)).map(Alert::fromJson);
  }

  void delivered(String channel, Alert alert) {
    if (next(channel).equals(Optional.of(alert))) {
      undelivered(channel).remove(0);
    }
  }

  private ArrayNode undelivered(String channel) {
    return json.withObjectProperty("undelivered").withArrayProperty(channel);
  }
}
