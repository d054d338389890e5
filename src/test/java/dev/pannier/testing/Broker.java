package dev.pannier.testing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;

/** A real Kafka broker in the test's JVM. */
public final class Broker implements AutoCloseable {
  private final KafkaClusterTestKit cluster;
  private final Admin admin;
  private KafkaProducer<String, String> producer;

  public Broker() throws Exception {
    cluster =
        new KafkaClusterTestKit.Builder(
                new TestKitNodes.Builder()
                    .setCombined(true)
                    .setNumBrokerNodes(1)
                    .setNumControllerNodes(1)
                    .build())
            .setConfigProp("offsets.topic.replication.factor", "1")
            .setConfigProp("offsets.topic.num.partitions", "1")
            .setConfigProp("transaction.state.log.replication.factor", "1")
            .setConfigProp("transaction.state.log.num.partitions", "1")
            .setConfigProp("transaction.state.log.min.isr", "1")
            .setConfigProp("group.initial.rebalance.delay.ms", "0")
            .setConfigProp("auto.create.topics.enable", "false")
            .build();
    cluster.format();
    cluster.startup();
    cluster.waitForReadyBrokers();
    admin = cluster.admin();
    producer = producer(Map.of());
  }

  public KafkaProducer<String, String> producer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.put("bootstrap.servers", cluster.bootstrapServers());
    settings.put("max.in.flight.requests.per.connection", 1);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  public Admin admin() {
    return admin;
  }

  public String address() {
    return cluster.bootstrapServers();
  }

  /** The `source` line of a route that reads a topic. */
  public String asSource(String topic) {
    return "source: {kafka: {brokers: '" + address() + "', topic: " + topic + "}}\n";
  }

  public void create(String topic, int partitions) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1))).all().get();
    producer.close();
    producer = producer(Map.of());
    producer.partitionsFor(topic);
  }

  /** Sends keys and values in turn, and returns once the broker has them. */
  public void send(String topic, String... keysAndValues) throws Exception {
    List<Future<?>> sent = new ArrayList<>();
    for (int index = 0; index < keysAndValues.length; index += 2) {
      sent.add(
          producer.send(
              new ProducerRecord<>(topic, keysAndValues[index], keysAndValues[index + 1])));
    }
    for (Future<?> each : sent) {
      each.get();
    }
  }

  @Override
  public void close() throws Exception {
    producer.close();
    admin.close();
    cluster.close();
  }
}
