package dev.pannier.load.rules;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.Strategy;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells the loaded rows, called `s`, whose answer a change of the other target may have altered.
 */
record DimensionChanges(Lookup lookup, Function<String, Column> input) {
  String since(Instant time) {
    String held =
        "d.%s = s.%s".formatted(Sql.quote(lookup.surrogateKey()), Sql.quote(lookup.column()));
    String changed =
        Stream.concat(
                lookup.matches(input).stream(),
                lookup.isOfElements() ? Stream.of(held) : Stream.empty())
            .map(
                match ->
                    "%s d where %s and d._loaded_at > %s"
                        .formatted(Sql.quote(lookup.dimension().table()), match, Sql.literal(time)))
            .map(this::anyInReach)
            .collect(joining(" or "));
    boolean sameKinds =
        IntStream.range(0, lookup.theirs().size())
            .allMatch(
                index ->
                    input.apply(lookup.ours().get(index)).type().kind()
                        == lookup.theirs().get(index).type().kind());
    // No index of ours answers across types. As a join, which `is true` prevents, PostgreSQL would
    // expect one changed record, and scan our table for each.
    return sameKinds ? changed : "(" + changed + ") is true";
  }

  /**
   * Without an index, resolving rows sorts them. So a row is spared where only later versions have
   * changed, unless the first has. An index is faster without this, and a text may be no time.
   */
  private String anyInReach(String changedRows) {
    String at = lookup.at();
    if (lookup.strategy() != Strategy.SCD2
        || !lookup.byKey()
        || lookup.dialect().hasIndexes()
        || (at != null && !input.apply(at).type().isTime())) {
      return "exists (select 1 from " + changedRows + ")";
    }
    // The time stays outside the subquery, which is thus worked out once for each reference.
    return """
    (select min(case when coalesce(d._version, 1) = 1 then timestamptz '-infinity' else coalesce(d._valid_from, 'infinity') end) from %s)
      <= case when s.%s is null then timestamptz 'infinity' else coalesce(%s, '-infinity') end\
    """
        .formatted(changedRows, Sql.quote(lookup.column()), lookup.time(input));
  }
}
