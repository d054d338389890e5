package dev.pannier.source.kafka;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.TopicConfig;

/**
 * What a topic's settings say about its deletions.
 *
 * @param deleteRetention how long a message with a null value is sure to be kept
 */
record Compaction(Policy policy, Duration deleteRetention) {
  /** For brokers that do not tell, with Kafka's default retention. */
  static final Compaction UNKNOWN = new Compaction(Policy.UNKNOWN, Duration.ofDays(1));

  enum Policy {
    NONE,
    /** The topic holds every live key. */
    COMPACT,
    /** Live keys also expire. */
    COMPACT_AND_DELETE,
    UNKNOWN
  }

  static Compaction of(Config settings) {
    ConfigEntry cleanup = settings.get(TopicConfig.CLEANUP_POLICY_CONFIG);
    if (cleanup == null || cleanup.value() == null) {
      return UNKNOWN;
    }
    List<String> policies = List.of(cleanup.value().strip().split("\\s*,\\s*"));
    Policy compacting =
        policies.contains(TopicConfig.CLEANUP_POLICY_DELETE)
            ? Policy.COMPACT_AND_DELETE
            : Policy.COMPACT;
    ConfigEntry retention = settings.get(TopicConfig.DELETE_RETENTION_MS_CONFIG);
    return new Compaction(
        policies.contains(TopicConfig.CLEANUP_POLICY_COMPACT) ? compacting : Policy.NONE,
        retention == null || retention.value() == null
            ? UNKNOWN.deleteRetention
            : Duration.ofMillis(Long.parseLong(retention.value())));
  }

  /** Why missing offsets may have been deletions, and what to do. */
  String explainLoss(String route) {
    String remedy =
        policy == Policy.COMPACT
            ? "Run pannier run %s --full, which deletes the keys that the topic lacks"
                .formatted(route)
            : "Have the deletions sent again, or list the live keys with deletes.keys";
    return policy == Policy.UNKNOWN
        ? "these are missing from a topic that was not read for over a day. If it is compacted, deletions may be lost. %s. So that Pannier can tell, grant it DescribeConfigs on the topic"
            .formatted(remedy)
        : "the topic was compacted while it was not read for longer than its delete.retention.ms, so deletions may be lost. %s; then drop this entry. Read the topic more often, or raise that setting"
            .formatted(remedy);
  }
}
