package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import dev.pannier.config.bind.Variant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kafka topic of JSON messages. */
@Variant("kafka")
public record KafkaConfig(
    @Key("The brokers to ask first, as host:port.") List<String> brokers,
    @Key("The topic.") String topic,
    @Key("The consumer group, if not pannier-<route>. Each route needs its own.")
        @Nullable String group,
    @Key("More settings for Kafka's client, such as security.protocol.")
        Map<String, String> properties,
    @Key("The zone of times that carry none.") @Nullable ZoneId timezone)
    implements SourceConfig {
  /**
   * Settings on which it depends that no message is skipped, with the one value that each may have.
   */
  private static final Map<String, String> FIXED =
      Map.of(
          "auto.offset.reset", "earliest",
          "enable.auto.commit", "false",
          "bootstrap.servers", "",
          "group.id", "",
          "key.deserializer", "",
          "value.deserializer", "");

  public KafkaConfig {
    InvalidKey.unless(
        !brokers.isEmpty() && brokers.stream().allMatch(broker -> broker.matches(".+:\\d+")),
        "brokers",
        "kafka needs 'brokers', each written host:port");
    InvalidKey.unless(
        topic.matches("[\\w.-]{1,249}"),
        "topic",
        "topic names one topic, in letters, digits, '.', '_' and '-'");
    properties.forEach(
        (name, value) ->
            InvalidKey.unless(
                value.equals(FIXED.getOrDefault(name, value)),
                "properties",
                "Pannier sets " + name + " itself; remove it from properties"));
  }
}
