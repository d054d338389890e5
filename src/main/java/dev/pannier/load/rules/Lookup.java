package dev.pannier.load.rules;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.error.Failure;
import dev.pannier.load.plan.Columns;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.plan.TypeChange;
import dev.pannier.state.TargetDefinition;
import dev.pannier.state.TargetModel;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.Sql;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One lookup, and what it reads of rows called `s`. {@link LookupResolver} finds its answers.
 *
 * @param column the column that holds the result
 * @param strategy the other target's, as its table was loaded
 * @param surrogateKey its column in that table
 * @param dimensionLoadedAt null while the other target has never been loaded
 * @param theirs the other target's column for each of ours; none while it has no records
 * @param byKey whether those are its key, so that at most one record matches
 * @param renumbered whether its history has been rewritten, so that a later version may have a
 *     smaller surrogate key
 * @param betweenTexts whether both sources type their strings as text, as a file's cells do not
 * @param erased null unless a row would wait, and records have been erased from the other target
 */
public record Lookup(
    String column,
    TargetConfig.Lookup config,
    Target dimension,
    Strategy strategy,
    String surrogateKey,
    @Nullable Instant dimensionLoadedAt,
    List<String> ours,
    @Nullable String at,
    List<Column> theirs,
    boolean byKey,
    boolean renumbered,
    boolean betweenTexts,
    ZoneId zone,
    Dialect dialect,
    @Nullable ErasedReferences erased) {
  /** Our columns that the lookup reads, and reads again whenever the other target changes. */
  public List<String> inputs() {
    return Stream.concat(ours.stream(), Stream.ofNullable(at)).toList();
  }

  /** What the table holds for the same reference, which may since have left the other target. */
  Optional<String> loadedValue(LoadPlan plan, Function<String, Column> input, String condition) {
    TargetModel model = plan.before().model();
    List<Column> kept =
        ours.stream().flatMap(name -> Columns.lookupInput(plan.existing(), name).stream()).toList();
    if (model == null
        || isOfElements()
        || !model.defined().lookup(column).equals(TargetDefinition.of(plan.target()).lookup(column))
        || kept.size() < ours.size()
        || plan.column(column).isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "(select max(d.%s) from %s d where %s and %s)"
            .formatted(Sql.quote(column), plan.table(), allEqual(input, kept), condition));
  }

  /** The load of the other target that our rows have been resolved against. */
  public @Nullable Instant seenBy(LoadPlan plan) {
    TargetModel model = plan.before().model();
    return model == null ? null : model.dimensions().get(dimension.name());
  }

  /** Such a key names a place in an array, which another element may take. */
  boolean isOfElements() {
    return dimension.config().unnest() != null;
  }

  /** Whether several live records could answer to a reference, which a match by key rules out. */
  boolean mayBeAmbiguous() {
    return !byKey && !theirs.isEmpty();
  }

  String reference() {
    return dimension.name() + " for " + String.join(", ", ours);
  }

  /** The reason of a dead letter to whose reference several live records answer. */
  String ambiguity() {
    return "%s: there are several records in %s. Match on its key, and run pannier queue retry"
        .formatted(column, reference());
  }

  String hasReference(Function<String, Column> input) {
    return ours.stream()
        .map(input)
        .map(
            ours ->
                ours.type().equals(ColumnType.TEXT)
                    ? "trim(s." + Sql.quote(ours.name()) + ") <> ''"
                    : "s." + Sql.quote(ours.name()) + " is not null")
        .collect(joining(" and "));
  }

  /** Whether a row that finds nothing may yet find something. */
  String isAwaited(Function<String, Column> input) {
    List<String> values =
        ours.stream().map(name -> "s." + Sql.quote(input.apply(name).name())).toList();
    return hasReference(input) + (erased == null ? "" : " and not " + erased.include(values));
  }

  /**
   * The ways to match, best first: by the columns, and then by the key, to which a cell is the same
   * however it is spelled.
   */
  List<String> matches(Function<String, Column> input) {
    String exact = allEqual(input, theirs);
    Column our = input.apply(ours.get(0));
    if (!byKey
        || ours.size() > 1
        || Stream.of(our, theirs.get(0)).noneMatch(side -> side.type().equals(ColumnType.TEXT))) {
      return List.of(exact);
    }
    if (betweenTexts && our.type().equals(ColumnType.TEXT)) {
      // The key is in one Unicode form, and the column as it came.
      return List.of(exact, "d._key = s." + Sql.quote(our.name()));
    }
    return List.of(
        exact,
        "d._key = regexp_replace(trim(cast(s.%s as text)), '^(-?[0-9]+)[.]0+$', '\\1')"
            .formatted(Sql.quote(our.name())));
  }

  private String allEqual(Function<String, Column> input, List<Column> others) {
    return IntStream.range(0, others.size())
        .mapToObj(
            index -> ColumnEquality.of(dialect, input.apply(ours.get(index)), others.get(index)))
        .collect(joining(" and "));
  }

  /** The time that picks the version. It fails on a text that is no time. */
  String time(Function<String, Column> input) {
    if (at == null) {
      return "s._version_at";
    }
    Column given = input.apply(at);
    if (given.type().isNumber()) {
      throw new Failure(
          "the lookup %s takes its time from %s, which holds numbers. Declare it under columns as epoch_seconds, epoch_millis or date."
              .formatted(column, at));
    }
    return "coalesce(%s, s._version_at)"
        .formatted(asTime("s." + Sql.quote(given.name()), given.type()));
  }

  /** A text without an offset is in the route's zone, as a value that is typed would be. */
  String asTime(String value, ColumnType type) {
    if (!type.equals(ColumnType.TEXT)) {
      return TypeChange.cast(value, type, ColumnType.TIMESTAMP, "timestamptz", zone);
    }
    String text = "nullif(trim(" + value + "), '')";
    String local =
        TypeChange.cast(text, ColumnType.DATE, ColumnType.TIMESTAMP, "timestamptz", zone);
    return "case when %1$s ~ '^.*:[0-9.]+ ?([A-Za-z].*|[+-][0-9:]+)$' then cast(%1$s as timestamptz) else %2$s end"
        .formatted(text, local);
  }
}
