package dev.pannier.load.rules;

import static java.util.stream.Collectors.joining;

import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Resolves a lookup into `scd2` where a search would read all of a record's versions for each row.
 * They are read once for each distinct reference instead, into a timeline: a temporary table of the
 * reference, a time `since`, and the `answer` that holds from then until the reference's next row.
 *
 * @param rows a table or subquery with the references
 */
record TimelineResolver(
    Lookup lookup,
    Function<String, Column> input,
    String rows,
    Session session,
    Consumer<String> runner)
    implements LookupResolver {
  private static final String KEYS = "pannier_versions_of_";
  private static final String COUNTS = "pannier_records_of_";

  /**
   * Within one key the surrogate key grows with each version, so the greatest is the latest, unless
   * a version has been put between others. Each reference also has a row without a time, for its
   * first version.
   */
  @Override
  public String value(String time) {
    String latest =
        lookup.renumbered()
            ? "first_value(surrogate) over (partition by %s, _valid_from order by _version desc,"
                + " surrogate desc)"
            : "max(surrogate) over (partition by %s order by _valid_from)";
    String order =
        !lookup.renumbered() ? "" : lookup.byKey() ? "_valid_from, _version, " : "_version, ";
    fill(
        KEYS,
        """
        pannier_versions as (%2$s)
        select %1$s, _valid_from as since, %3$s as answer from pannier_versions where _valid_from is not null
        union all
        select distinct %1$s, cast(null as timestamptz), first_value(surrogate) over (partition by %1$s order by %4$ssurrogate) from pannier_versions\
        """
            .formatted(names(), versions(), latest.formatted(names()), order));
    return "coalesce(%s, (select d.answer from %s))"
        .formatted(answerAt(KEYS, time), firstVersion());
  }

  @Override
  public String covers() {
    // PostgreSQL would make a join of `exists`, and may then scan the timeline for each row.
    return "(select true from " + firstVersion() + ")";
  }

  /** A record counts once, from when it gains an open version until it has none. */
  @Override
  public String isAmbiguous(String time) {
    fill(
        COUNTS,
        """
        pannier_versions as (
          select s.*, d._key, d._valid_from, d._valid_to from pannier_refs s join %2$s d on %3$s
          where d._key is not null and d._valid_from < coalesce(d._valid_to, 'infinity')),
        pannier_steps as (
          select %1$s, since, sum(step) as step, sum(sum(step)) over (partition by %1$s, _key order by since) as opened
          from (select %1$s, _key, _valid_from as since, 1 as step from pannier_versions
            union all select %1$s, _key, _valid_to, -1 from pannier_versions where _valid_to is not null) ends
          group by %1$s, _key, since)
        select %1$s, since, sum(sum(sign(opened) - sign(opened - step))) over (partition by %1$s order by since) as answer
        from pannier_steps group by %1$s, since\
        """
            .formatted(names(), dimension(), matches().get(0)));
    return "coalesce(" + answerAt(COUNTS, time) + ", 0) > 1";
  }

  /**
   * The versions that each reference finds by its best way to match, and a row of nulls if the
   * first way finds none.
   */
  private String versions() {
    String key = "d." + Sql.quote(lookup.surrogateKey());
    String select =
        "select s.*, %s as surrogate, d._valid_from, d._version from pannier_refs s".formatted(key);
    List<String> ways =
        matches().stream().map(match -> match + " and " + key + " is not null").toList();
    String best = "%s left join %s d on %s".formatted(select, dimension(), ways.get(0));
    return ways.size() == 1
        ? best
        : "%s\nunion all %s join %s d on %s where not exists (select 1 from %3$s d where %5$s)"
            .formatted(best, select, dimension(), ways.get(1), ways.get(0));
  }

  /**
   * The query continues a `with` whose first query, `pannier_refs`, has the distinct references.
   */
  private void fill(String kind, String query) {
    TableName table = session.dropTemporary(name(kind));
    runner.accept(
        "create temporary table %s as\nwith pannier_refs as (select distinct %s from %s s),\n%s"
            .formatted(table(kind), references(), rows, query));
    List<Column> columns =
        Stream.concat(
                IntStream.range(0, lookup.ours().size()).mapToObj(this::reference),
                Stream.of(new Column("since", ColumnType.TIMESTAMP)))
            .toList();
    lookup.dialect().index(table, columns, false).forEach(runner);
    session.analyze(table);
  }

  private String answerAt(String kind, String time) {
    return lookup.dialect().hasAsOfJoin()
        ? "(select d.answer from (select %s, %s as moment) p asof join %s d on %s and p.moment >= d.since)"
            .formatted(
                references(),
                time,
                table(kind),
                each(index -> "p.%1$s = d.%1$s".formatted(reference(index).name()), " and "))
        : "(select d.answer from %s and d.since <= %s order by d.since desc limit 1)"
            .formatted(rowsOfReference(kind), time);
  }

  private String firstVersion() {
    return rowsOfReference(KEYS) + " and d.since is null";
  }

  private String rowsOfReference(String kind) {
    return table(kind)
        + " d where "
        + each(index -> ColumnEquality.of(lookup.dialect(), our(index), reference(index)), " and ");
  }

  /** The ways to match, for a row of `pannier_refs`. */
  private List<String> matches() {
    return lookup.matches(
        name ->
            new Column(reference(lookup.ours().indexOf(name)).name(), input.apply(name).type()));
  }

  /**
   * A timeline's column. It is a text where ours is compared as one, since not every type has an
   * equality.
   */
  private Column reference(int index) {
    return new Column("ref_" + index, isText(index) ? ColumnType.TEXT : our(index).type());
  }

  /** Those columns, from a row called `s`. */
  private String references() {
    return each(
        index ->
            (isText(index) ? "cast(s.%s as text) as %s" : "s.%s as %s")
                .formatted(Sql.quote(our(index).name()), reference(index).name()),
        ", ");
  }

  private String names() {
    return each(index -> reference(index).name(), ", ");
  }

  private boolean isText(int index) {
    return ColumnEquality.comparesTexts(our(index).type(), lookup.theirs().get(index).type());
  }

  private Column our(int index) {
    return input.apply(lookup.ours().get(index));
  }

  private String each(IntFunction<String> ofColumn, String separator) {
    return IntStream.range(0, lookup.ours().size()).mapToObj(ofColumn).collect(joining(separator));
  }

  private String dimension() {
    return Sql.quote(lookup.dimension().table());
  }

  private String name(String kind) {
    return Names.fit(kind + lookup.column());
  }

  private String table(String kind) {
    return Sql.quote(name(kind));
  }
}
