package dev.pannier.source.kafka;

import dev.pannier.collect.Collector;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.source.Arrivals;
import dev.pannier.source.Source;
import dev.pannier.source.SourceContext;
import dev.pannier.values.Spelling;
import org.jspecify.annotations.Nullable;

/** A Kafka topic as a source. Kafka's client is loaded only when the topic is used. */
public final class KafkaSource implements Source {
  private final Route route;
  private final SourceContext context;
  private @Nullable TopicCollector topic;

  public KafkaSource(Route route, SourceContext context) {
    this.route = route;
    this.context = context;
    if (route.extract() != ExtractMode.DELTA) {
      throw route.error(
          "extract", "a batch of a topic holds only some records, so extract can only be delta");
    }
  }

  private synchronized TopicCollector topic() {
    if (topic == null) {
      topic = new TopicCollector(route);
    }
    return topic;
  }

  @Override
  public void collect(Collector collector) {
    topic().collect(collector);
  }

  @Override
  public String check() {
    return topic().check();
  }

  @Override
  public Sample sample(int limit) {
    return new Sample(topic().sample(limit), Spelling.json(route.zone())).withAliasesOf(route);
  }

  @Override
  public Arrivals watch(Runnable wake) {
    return topic().watch(context.warehouse());
  }
}
