package dev.pannier.alert;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/** What was last announced of each condition of one route. */
record Announcements(@JsonValue Map<Condition, Announcement> byCondition) {
  static final Announcements NONE = new Announcements(Map.of());

  record Announcement(boolean holds, Instant since) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Announcements {}

  Announcement of(Condition condition) {
    return byCondition.getOrDefault(condition, new Announcement(false, Instant.EPOCH));
  }

  /** Whether any condition with the same subject holds. */
  boolean hasSubjectOf(Condition condition) {
    return byCondition.keySet().stream()
        .anyMatch(other -> other.subject().equals(condition.subject()) && of(other).holds());
  }

  Announcements with(Condition condition, Announcement announcement) {
    Map<Condition, Announcement> changed = new TreeMap<>(byCondition);
    changed.put(condition, announcement);
    return new Announcements(changed);
  }
}
