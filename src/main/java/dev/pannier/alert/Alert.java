package dev.pannier.alert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.error.Secrets;
import dev.pannier.io.Json;
import java.time.Instant;

/**
 * One message to the people who look after a project.
 *
 * @param event `failed`, `dead_letters`, `expectation` or `recovered`
 * @param subject what began or cleared: `failed`, `upstream`, `configuration`, `scheduler`,
 *     `dead_letters`, or an expectation's name
 */
public record Alert(String route, String event, String subject, String text, Instant at) {
  private static final int LONGEST_PROBLEM = 2000;

  static Alert began(String route, Condition condition, String problem, Instant at) {
    String hidden = Secrets.hide(problem);
    String shown =
        hidden.length() > LONGEST_PROBLEM ? hidden.substring(0, LONGEST_PROBLEM) + "…" : hidden;
    String verb =
        switch (condition.event()) {
          case "failed" -> " failed: ";
          case "dead_letters" -> " has ";
          default -> " missed an expectation: ";
        };
    return new Alert(route, condition.event(), condition.subject(), route + verb + shown, at);
  }

  static Alert cleared(String route, Condition condition, Instant at) {
    String news =
        switch (condition.event()) {
          case "failed" ->
              switch (condition) {
                case UPSTREAM -> "what feeds it works again.";
                case CONFIGURATION -> "it uses the configuration that is on disk.";
                case SCHEDULER -> "its schedules fire again.";
                default -> "it no longer fails.";
              };
          case "dead_letters" -> "it has no dead letters left.";
          default -> "expect." + condition.written() + " is met again.";
        };
    return new Alert(route, "recovered", condition.subject(), route + " recovered: " + news, at);
  }

  static Alert fromJson(JsonNode json) {
    return new Alert(
        json.path("route").asText(),
        json.path("event").asText(),
        json.path("subject").asText(),
        json.path("text").asText(),
        Instant.parse(json.path("at").asText()));
  }

  public ObjectNode toJson() {
    return Json.object()
        .put("text", text)
        .put("route", route)
        .put("event", event)
        .put("subject", subject)
        .put("at", at.toString());
  }
}
