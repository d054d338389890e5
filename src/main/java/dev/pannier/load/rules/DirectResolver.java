package dev.pannier.load.rules;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.Strategy;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Sql;
import java.util.function.Function;

/** Searches the other target's table for each row, where that reads only a few of its rows. */
record DirectResolver(Lookup lookup, Function<String, Column> input) implements LookupResolver {
  @Override
  public String value(String time) {
    if (lookup.theirs().isEmpty()) {
      return "cast(null as bigint)";
    }
    // An index gives a key's versions by their times, and so spares reading them all.
    String search =
        switch (lookup.strategy()) {
          case SCD2 ->
              """
              (select %1$s from %2$s and %1$s is not null and d._valid_from <= %3$s order by d._valid_from desc, d._version desc, %1$s desc limit 1),
              (select %1$s from %2$s and %1$s is not null order by d._valid_from, d._version, %1$s limit 1)\
              """;
          case UPSERT ->
              "(select coalesce(max(%1$s) filter (where d._deleted_at is null), max(%1$s)) from"
                  + " %2$s)";
          default -> "(select max(%1$s) from %2$s)";
        };
    return lookup.matches(input).stream()
        .map(match -> search.formatted(key(), matching(match), time))
        .collect(joining(", ", "coalesce(", ")"));
  }

  @Override
  public String isAmbiguous(String time) {
    String live = lookup.strategy() == Strategy.UPSERT ? " and d._deleted_at is null" : "";
    return "(select count(distinct %s) from %s%s) > 1"
        .formatted(key(), matching(lookup.matches(input).get(0)), live);
  }

  private String key() {
    return "d." + Sql.quote(lookup.surrogateKey());
  }

  private String matching(String match) {
    return Sql.quote(lookup.dimension().table()) + " d where " + match;
  }
}
