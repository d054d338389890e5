package dev.pannier.load.rules;

import dev.pannier.config.Strategy;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A lookup's answers, as SQL over rows called `s`. Asking for one may fill a temporary table. */
sealed interface LookupResolver permits DirectResolver, TimelineResolver {
  /**
   * Picks the way that reads the fewest of the other target's rows.
   *
   * @param input gives each of {@link Lookup#inputs} as it is named and typed in `s`
   * @param rows gives a table or subquery that has the reference of every row that will ask
   * @param runner runs a statement of the session
   */
  static LookupResolver of(
      Lookup lookup,
      Function<String, Column> input,
      Supplier<String> rows,
      Session session,
      Consumer<String> runner) {
    boolean foundByIndex = lookup.byKey() && lookup.dialect().hasIndexes();
    return lookup.strategy() == Strategy.SCD2 && !lookup.theirs().isEmpty() && !foundByIndex
        ? new TimelineResolver(lookup, input, rows.get(), session, runner)
        : new DirectResolver(lookup, input);
  }

  /**
   * The surrogate key, or null. In `scd2` it is that of the last version begun by the time, or else
   * of the first.
   *
   * @param time SQL for the time that picks the version
   */
  String value(String time);

  /**
   * True where several live records answer to the reference. Only if {@link Lookup#mayBeAmbiguous}.
   */
  String isAmbiguous(String time);

  /**
   * Not true for a row whose reference was not among the given rows' when {@link #value} was asked
   * for.
   */
  default String covers() {
    return "true";
  }
}
