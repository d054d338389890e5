package dev.pannier.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.test.KafkaClusterTestKit;
import org.apache.kafka.common.test.TestKitNodes;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;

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
            .setConfigProp("log.cleaner.backoff.ms", "100")
            .setConfigProp("log.cleaner.dedupe.buffer.size", "2000000")
            .setConfigProp("authorizer.class.name", StandardAuthorizer.class.getName())
            .setConfigProp("allow.everyone.if.no.acl.found", "true")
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

  /** Changes settings of a topic, and returns once the broker has taken them up. */
  public void configure(String topic, Map<String, String> settings) throws Exception {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    List<AlterConfigOp> changes = new ArrayList<>();
    settings.forEach(
        (name, value) ->
            changes.add(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET)));
    admin.incrementalAlterConfigs(Map.of(resource, changes)).all().get();
    String name = settings.keySet().iterator().next();
    Waiting.until(
        () ->
            assertThat(
                    admin
                        .describeConfigs(List.of(resource))
                        .all()
                        .get()
                        .get(resource)
                        .get(name)
                        .source())
                .isEqualTo(ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG));
  }

  /** Leaves clients the rights to read and write a topic, and no other. */
  public void denyDescribingSettings(String topic) throws Exception {
    ResourcePattern resource = new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL);
    admin
        .createAcls(
            Stream.of(AclOperation.READ, AclOperation.WRITE)
                .map(
                    right ->
                        new AclBinding(
                            resource,
                            new AccessControlEntry("User:*", "*", right, AclPermissionType.ALLOW)))
                .toList())
        .all()
        .get();
  }

  /** Where a topic's first partition ends, for a reader of committed messages. */
  public long stableEnd(String topic) throws Exception {
    TopicPartition first = new TopicPartition(topic, 0);
    return admin
        .listOffsets(
            Map.of(first, OffsetSpec.latest()),
            new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
        .partitionResult(first)
        .get()
        .offset();
  }

  /** The keys of the messages that a topic's first partition still holds. */
  public List<String> keys(String topic) throws Exception {
    TopicPartition first = new TopicPartition(topic, 0);
    List<String> keys = new ArrayList<>();
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(
            Map.of("bootstrap.servers", address(), "fetch.max.wait.ms", 10),
            new StringDeserializer(),
            new StringDeserializer())) {
      consumer.assign(List.of(first));
      consumer.seekToBeginning(List.of(first));
      for (long end = stableEnd(topic); consumer.position(first) < end; ) {
        consumer.poll(Duration.ofMillis(100)).forEach(message -> keys.add(message.key()));
      }
    }
    return keys;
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
