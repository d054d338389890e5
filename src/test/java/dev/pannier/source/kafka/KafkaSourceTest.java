package dev.pannier.source.kafka;

import static dev.pannier.testing.HealthAssertions.awaitHealth;
import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Endpoint;
import dev.pannier.testing.Ports;
import dev.pannier.testing.Serving;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class KafkaSourceTest extends WithBroker {

  @Test
  void versionsDeletionsAndPoison() throws Exception {
    broker.create("people", 3);
    project.route(
        "t",
        broker.asSource("people")
            + "primary_key: id\ntargets: {t: {strategy: mirror}, log: {strategy: append}}");
    project.run();
    broker.send(
        "people",
        "1",
        "{\"id\": 1, \"v\": 1}",
        "1",
        "{\"id\": 1, \"v\": 2}",
        "x",
        "{private-value",
        "2",
        "{\"id\": 2, \"v\": 1}",
        "2",
        null,
        "{\"id\": 3}",
        "{\"id\": 3, \"v\": 1}",
        "4",
        "{\"v\": 1}",
        "5",
        "{\"id\": 5, \"v\": " + "[".repeat(150) + "]".repeat(150) + "}");
    assertThat(project.expect(0, "check")).contains("8 messages");
    assertThat(project.expect(0, "preview", "t")).contains("id");
    assertThat(project.expect(3, "run")).doesNotContain("private-value");
    project.assertRows("select id, v from t order by id", "1|2", "3|1");
    project.assertRows("select count(*) from log", "4");
    project.assertRows("select count(*) from pannier.queue where state = 'dead'", "3");

    broker.send("people", "{\"id\": 3}", null);
    project.run();
    project.assertRows("select id from t", "1");
  }

  @Test
  void routesThatShareAGroupBothLoad() throws Exception {
    broker.create("shared", 1);
    String source =
        "source: {kafka: {brokers: ['" + broker.address() + "'], topic: shared, group: both}}";
    project.route("a", source);
    project.route("b", source);
    try (Serving serving = new Serving(project)) {
      for (String count : List.of("1", "2")) {
        broker.send("shared", null, "{\"v\": 1}");
        until(() -> project.assertRows("select count(*) from a", count));
        until(() -> project.assertRows("select count(*) from b", count));
      }
    }
  }

  @Test
  void aMessageCountsOnceWhateverTheGroupRemembers() throws Exception {
    broker.create("clicks", 1);
    project.route("clicks", broker.asSource("clicks"));
    try (KafkaProducer<String, String> producer =
        broker.producer(Map.of("transactional.id", "test"))) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>("clicks", "{\"v\": 0}")).get();
      producer.abortTransaction();
    }
    broker.send("clicks", null, "{\"v\": 1}", null, "{\"v\": 1}");
    until(
        () -> {
          project.run();
          project.assertRows("select v from clicks", "1", "1");
        });
    assertThat(
            broker
                .admin()
                .listConsumerGroupOffsets("pannier-clicks")
                .partitionsToOffsetAndMetadata()
                .get()
                .values())
        .singleElement()
        .satisfies(committed -> assertThat(committed.offset()).isEqualTo(4));
    broker.admin().deleteConsumerGroups(List.of("pannier-clicks")).all().get();
    project.expect(0, "run", "--full");
    project.assertRows("select v from clicks", "1", "1");
  }

  @Test
  void lostMessagesAndARecreatedTopicAreNeverPassedOverInSilence() throws Exception {
    project.route("t", broker.asSource("brief"));
    assertThat(project.expect(1, "run")).contains("no topic 'brief'");
    broker.create("brief", 1);
    broker.send("brief", null, "{\"v\": 1}");
    project.run();

    broker.send("brief", null, "{\"v\": 2}", null, "{\"v\": 3}", null, "{\"v\": 4}");
    broker
        .admin()
        .deleteRecords(Map.of(new TopicPartition("brief", 0), RecordsToDelete.beforeOffset(3)))
        .all()
        .get();
    assertThat(project.expect(3, "run")).contains("offsets 1 to 2");
    project.assertRows("select count(*) from pannier.queue", "1");

    broker.admin().deleteTopics(List.of("brief")).all().get();
    broker.create("brief", 1);
    for (int value = 5; value < 10; value++) {
      broker.send("brief", null, "{\"v\": " + value + "}");
    }
    assertThat(project.expect(1, "run")).contains("created again", "--full");
    project.expect(0, "run", "--full");
    project.assertRows("select v from t order by v", "1", "4", "5", "6", "7", "8", "9");
  }

  @Test
  void serveListensAndRunWorksBesideIt() throws Exception {
    broker.create("live", 2);
    project.route("live", broker.asSource("live"));
    try (Serving serving = new Serving(project)) {
      broker.send("live", "a", "{\"v\": 1}");
      until(() -> project.assertRows("select v from live", "1"));
      broker.send("live", "b", "{\"v\": 2}");
      project.run();
      broker.send("live", "c", "{\"v\": 3}");
      until(() -> project.assertRows("select v from live order by v", "1", "2", "3"));
    }
  }

  @Test
  void brokersThatAreGoneFailTheRouteUnderServeToo() {
    try (Endpoint hook = new Endpoint()) {
      project.configure(Serving.SERVER + hook.asWebhook());
      project.route(
          "t",
          "source: {kafka: {brokers: '127.0.0.1:"
              + Ports.reserve()
              + "', topic: t, properties: {default.api.timeout.ms: 500}}}");
      try (Serving serving = new Serving(project)) {
        until(() -> assertThat(hook.alerts()).containsExactly("t failed failed"));
        awaitHealth(project, serving, "t", "failed", "Check brokers");
      }
      assertThat(hook.bodies().get(0)).contains("Check brokers");
    }
  }

  @Test
  void healthFollowsTheTopicAndItsMessages() throws Exception {
    project.route("t", broker.asSource("watched") + "primary_key: id");
    try (Serving serving = new Serving(project)) {
      awaitHealth(project, serving, "t", "failed", "watched");
      broker.create("watched", 1);
      broker.send("watched", "1", "{\"id\": 1}");
      awaitHealth(project, serving, "t", "ok");
      broker.send("watched", "2", "{");
      awaitHealth(project, serving, "t", "warning", "1 dead letter");
      project.expect(0, "queue", "drop", "--yes");
      awaitHealth(project, serving, "t", "ok");
    }
  }
}
