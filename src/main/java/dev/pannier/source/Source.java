package dev.pannier.source;

import dev.pannier.collect.Collector;
import dev.pannier.collect.Redaction;
import dev.pannier.config.Route;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.Aliases;
import dev.pannier.values.Spelling;
import java.util.List;

/**
 * Where one route's records come from. The constructor checks the configuration, throwing {@code
 * route.error(…)}, and does nothing else: it runs for every route of every command. Camel routes
 * are added on first use.
 */
public interface Source {
  /**
   * Reads what the source has now, as any number of extracts. A failure that ends the collecting is
   * thrown; one that the source can go on from goes to the collector's report.
   */
  void collect(Collector collector);

  /** Tries the connection, changing nothing, and says in a few words what it found. */
  String check();

  /** The first records, as {@link #collect} would receive them. Changes nothing. */
  Sample sample(int limit);

  /**
   * Begins listening for records that come by themselves, as to a folder or a stream. Nothing is
   * connected to yet.
   *
   * @param wake asks for a look at once, rather than at the next tick
   */
  default Arrivals watch(Runnable wake) {
    return Arrivals.NONE;
  }

  record Sample(List<RawRecord> records, Spelling spelling) {
    /** The records as the route would store them. */
    public Sample redactedFor(Route route) {
      Redaction redaction = Redaction.of(route);
      return new Sample(
          records.stream().map(record -> redaction.apply(record, () -> spelling)).toList(),
          redaction.apply(spelling));
    }

    public Sample withAliasesOf(Route route) {
      Aliases aliases = new Aliases(route.config().aliases(), List.of());
      return new Sample(records.stream().map(aliases::apply).toList(), aliases.apply(spelling));
    }
  }
}
