package dev.pannier.source.kafka;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Serving;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class LostMessagesTest extends WithBroker {
  private static final String MIRROR = "primary_key: id\ntargets: {t: {strategy: mirror}}";

  private static void sendRecords(String topic, int... ids) throws Exception {
    for (int id : ids) {
      broker.send(topic, String.valueOf(id), "{\"id\": " + id + "}");
    }
  }

  /** Leaves offsets without a message, as compaction does. */
  private static void abortTransaction(String topic) throws Exception {
    long end = broker.stableEnd(topic);
    try (KafkaProducer<String, String> producer =
        broker.producer(Map.of("transactional.id", topic))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(topic, "0", "{}")).get();
      producer.abortTransaction();
    }
    until(() -> assertThat(broker.stableEnd(topic)).isEqualTo(end + 2));
  }

  private void pretendLastReadAt(Instant time) {
    project.expect(
        0,
        "sql",
        "update pannier.marks set value = '" + time + "' where name like 'kafka_read_at:%'");
  }

  @Test
  void aDeletionThatWasCompactedAwayIsADeadLetterAndAFullRunMakesUpForIt() throws Exception {
    broker.create("people", 1);
    broker.configure("people", Map.of("cleanup.policy", "compact", "delete.retention.ms", "1"));
    project.route("t", broker.asSource("people") + MIRROR);
    sendRecords("people", 1, 2, 3, 4);
    project.run();
    sendRecords("people", 5);
    project.run();

    broker.send("people", "1", null, "3", "not JSON");
    broker.configure("people", Map.of("segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
    until(
        () -> {
          sendRecords("people", 5);
          assertThat(broker.keys("people")).doesNotContain("1");
        });
    broker.configure("people", Map.of("min.compaction.lag.ms", "3600000"));
    broker.send("people", "4", null);
    assertThat(project.expect(3, "run"))
        .contains("offsets 5 to", "delete.retention.ms", "pannier run t --full");
    project.assertRows("select id from t order by id", "1", "2", "3", "5");
    project.expect(0, "run", "t", "--full");
    project.assertRows("select id from t order by id", "2", "3", "5");
  }

  @Test
  void anIdleTopicThatWasReadOrWatchedHasLostNothing() throws Exception {
    broker.create("idle", 1);
    broker.configure("idle", Map.of("cleanup.policy", "compact"));
    project.route("t", broker.asSource("idle") + MIRROR);
    sendRecords("idle", 1);
    project.run();
    Instant longAgo = Instant.now().minus(Duration.ofDays(3));
    pretendLastReadAt(longAgo);
    project.run();
    abortTransaction("idle");
    project.run();

    pretendLastReadAt(longAgo);
    broker.admin().deleteConsumerGroups(List.of("pannier-t")).all().get();
    try (Serving serving = new Serving(project)) {
      // The watch tells the group the stored offsets once it has seen that nothing is unread.
      until(
          () ->
              assertThat(
                      broker
                          .admin()
                          .listConsumerGroupOffsets("pannier-t")
                          .partitionsToOffsetAndMetadata()
                          .get())
                  .isNotEmpty());
      abortTransaction("idle");
      sendRecords("idle", 2);
      until(() -> project.assertRows("select id from t order by id", "1", "2"));
    }
    project.assertRows("select count(*) from pannier.queue", "0");
  }

  @Test
  void aTopicWhoseSettingsAreDeniedIsReadAndTakenForCompacted() throws Exception {
    broker.create("closed", 1);
    broker.denyDescribingSettings("closed");
    project.route("t", broker.asSource("closed") + MIRROR);
    sendRecords("closed", 1);
    project.run();
    pretendLastReadAt(Instant.now().minus(Duration.ofDays(3)));
    abortTransaction("closed");
    assertThat(project.expect(3, "run")).contains("offsets 1 to 2", "DescribeConfigs");
  }

  @Test
  void camelsKafkaComponentTriesAMessageAgainUntilItIsStored() throws Exception {
    broker.create("relayed", 1);
    sendRecords("relayed", 1, 2, 3);
    project.route("t", "source: camel\nprimary_key: id");
    project.write(
        "routes/feed.camel.yaml",
        """
        - from:
            uri: "kafka:relayed?brokers=%s&groupId=relay&autoOffsetReset=earliest&pollTimeoutMs=200"
            steps:
              - filter:
                  simple: "${header.CamelKafkaKey} == '2' && ${variable.global:failed} == null"
                  steps:
                    - setVariable: {name: "global:failed", constant: "yes"}
                    - throwException: {exceptionType: java.lang.IllegalStateException, message: once}
              - to: pannier:t
        """
            .formatted(broker.address()));
    try (Serving serving = new Serving(project)) {
      until(() -> project.assertRows("select count(*) from psa.t where _key = '3'", "1"));
    }
    project.assertRows("select _key from psa.t order by _seq", "1", "2", "3");
  }

  @Test
  void brokersThatSayNothingFailTheRoute() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      project.route(
          "t",
          "source: {kafka: {brokers: '127.0.0.1:%d', topic: t, properties: {default.api.timeout.ms: 500}}}"
              .formatted(silent.getLocalPort()));
      assertThat(project.expect(1, "run")).contains("no answer in time");
    }
  }
}
