package dev.pannier.source.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.KafkaConfig;
import dev.pannier.error.Failure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.LoggerFactory;

/** One route's topic: the clients that reach it, and their failures in a user's words. */
final class Topic {
  /** The clients warn of each attempt to connect. What matters of it comes back as a failure. */
  private static final Logger CLIENT_LOG = Logger.getLogger("org.apache.kafka.clients");

  private final KafkaConfig config;
  private final String group;

  /** What the brokers say of the topic now. */
  record Layout(String id, List<TopicPartition> partitions, Compaction compaction) {}

  Topic(KafkaConfig config, String route) {
    this.config = config;
    this.group = requireNonNullElse(config.group(), "pannier-" + route);
    CLIENT_LOG.setLevel(Level.OFF);
  }

  String name() {
    return config.topic();
  }

  /** How long the brokers may say nothing. */
  Duration patience() {
    return Duration.ofMillis(
        Long.parseLong(String.valueOf(settings().get("default.api.timeout.ms"))));
  }

  private Map<String, Object> settings() {
    Map<String, Object> settings = new HashMap<>();
    settings.put("bootstrap.servers", String.join(",", config.brokers()));
    settings.put("default.api.timeout.ms", "15000");
    settings.put(
        "request.timeout.ms", config.properties().getOrDefault("default.api.timeout.ms", "15000"));
    settings.put("session.timeout.ms", "10000");
    settings.put("isolation.level", "read_committed");
    settings.put("allow.auto.create.topics", "false");
    settings.put("enable.metrics.push", "false");
    settings.put("fetch.max.wait.ms", "100");
    settings.put("max.poll.records", "5000");
    settings.putAll(config.properties());
    return settings;
  }

  /** A consumer that fails, rather than jumps, at an offset which the brokers no longer have. */
  KafkaConsumer<byte[], byte[]> reader() {
    return consumer("none");
  }

  /** A consumer that joins the group and reads nothing. */
  KafkaConsumer<byte[], byte[]> member() {
    return consumer("earliest");
  }

  private KafkaConsumer<byte[], byte[]> consumer(String reset) {
    Map<String, Object> settings = settings();
    settings.put("group.id", group);
    settings.put("enable.auto.commit", "false");
    settings.put("auto.offset.reset", reset);
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  Layout layout() {
    try (Admin admin = Admin.create(settings())) {
      TopicDescription topic =
          requireNonNull(admin.describeTopics(List.of(name())).allTopicNames().get().get(name()));
      return new Layout(
          topic.topicId().toString(),
          topic.partitions().stream()
              .map(part -> new TopicPartition(name(), part.partition()))
              .toList(),
          compaction(admin));
    } catch (ExecutionException | KafkaException e) {
      throw failure(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("stopped while waiting for Kafka", e);
    }
  }

  private Compaction compaction(Admin admin) throws InterruptedException, ExecutionException {
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, name());
    try {
      return Compaction.of(
          requireNonNull(admin.describeConfigs(List.of(topic)).all().get().get(topic)));
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RetriableException) {
        throw e;
      }
      // The right to read a topic does not include its settings.
      return Compaction.UNKNOWN;
    }
  }

  /** Tells the group what is stored. Only lag monitors read that, so a refusal changes nothing. */
  void publish(KafkaConsumer<?, ?> consumer, Offsets stored) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    for (TopicPartition part : consumer.assignment()) {
      offsets.put(part, new OffsetAndMetadata(stored.of(part.partition())));
    }
    try {
      consumer.commitSync(offsets, Duration.ofSeconds(3));
    } catch (KafkaException e) {
      LoggerFactory.getLogger(Topic.class)
          .debug("the group {} was not told the offsets: {}", group, e.toString());
    }
  }

  Failure failure(Exception thrown) {
    Throwable cause = thrown;
    while (cause.getCause() != null && !(cause instanceof TimeoutException)) {
      cause = cause.getCause();
    }
    String brokers = String.join(",", config.brokers());
    if (cause instanceof UnknownTopicOrPartitionException) {
      return new Failure(
          "Kafka at " + brokers + " has no topic '" + name() + "'. Create it, or check topic.",
          thrown);
    }
    String reason = cause instanceof TimeoutException ? "no answer in time" : cause.getMessage();
    String message = "cannot read the topic %s from Kafka at %s: %s. Check brokers and properties.";
    return new Failure(message.formatted(name(), brokers, reason), thrown);
  }
}
