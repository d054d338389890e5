package dev.pannier.load.stage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pannier.collect.ChangeKind;
import dev.pannier.collect.StoredVersion;
import dev.pannier.collect.VersionSource;
import dev.pannier.config.Strategy;
import dev.pannier.io.ReadAhead;
import dev.pannier.io.Times;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.state.ExtractStore;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.ResultRow;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import dev.pannier.warehouse.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the PSA rows that a load is to take, in order. */
public final class PendingVersions implements VersionSource, AutoCloseable {
  /** Keeps small what the warehouse sorts. */
  private static final int ROWS_AT_ONCE = 50_000;

  /** A driver holds some two thousand rows of a stream, which must fit in a small heap. */
  private static final int SMALL_RECORD = 16 << 10;

  private static final int BYTES_AT_ONCE = 16 << 20;
  private static final ChangeKind[] CHANGES = ChangeKind.values();

  private static final int SPELLINGS_AT_ONCE = 500;

  private final LoadPlan plan;
  private final Warehouse warehouse;
  private final Session reader;
  private Map<Long, String> spellings = Map.of();
  private Spelling.@Nullable Layout latest;
  private long largestRecord;

  public PendingVersions(LoadPlan plan, Warehouse warehouse) {
    this.plan = plan;
    this.warehouse = warehouse;
    this.reader = warehouse.open();
  }

  @Override
  public Spelling spellingOf(long extract) {
    if (!spellings.containsKey(extract)) {
      spellings =
          warehouse.ask(
              session -> extracts(session).spellingsBetween(extract, extract + SPELLINGS_AT_ONCE));
    }
    return Spelling.fromJson(requireNonNull(spellings.get(extract)));
  }

  @Override
  public Spelling.Layout latestLayout() {
    if (latest == null) {
      long last = plan.upTo().lastExtract();
      latest =
          warehouse.ask(session -> extracts(session).lastSpellingUpTo(last)).orElseThrow().layout();
    }
    return latest;
  }

  private ExtractStore extracts(Session session) {
    return new ExtractStore(session, plan.route().name());
  }

  @Override
  public void read(long lastSeq, Consumer<StoredVersion> sink) {
    largestRecord =
        extracts(reader).largestRecordAfter(plan.retried() == null ? plan.afterSeq() : 0);
    reader.dialect().makeRoomFor(reader, largestRecord);
    try (ReadAhead<StoredVersion> batches =
        new ReadAhead<>("psa-reader", StoredVersion::size, ahead -> readUpTo(lastSeq, ahead))) {
      batches.forEachRemaining(batch -> batch.forEach(sink));
      batches.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The held rows that are tried again, and then the new ones up to this one. */
  private void readUpTo(long lastSeq, Consumer<StoredVersion> sink) {
    if (plan.retried() != null) {
      read("_seq in " + plan.retried(), sink);
    }
    for (long after = plan.afterSeq(); after < lastSeq; after += ROWS_AT_ONCE) {
      read("_seq between " + (after + 1) + " and " + Math.min(lastSeq, after + ROWS_AT_ONCE), sink);
    }
  }

  /** The sizes have a query of their own, as a window would hold the records that it measures. */
  private void read(String rows, Consumer<StoredVersion> sink) {
    List<String> parts =
        largestRecord <= SMALL_RECORD
            ? List.of(rows)
            : reader.list(
                """
                select min(_seq), max(_seq) from (
                  select _seq, floor(sum(bytes) over (order by _seq) / %d) as part from (
                    select _seq, coalesce(bit_length(cast(_record as text)) / 8, 0) as bytes from %s where %s) sizes) parts
                group by part order by 1\
                """
                    .formatted(BYTES_AT_ONCE, Sql.quote(plan.route().psa()), rows),
                row -> rows + " and _seq between " + row.number(1) + " and " + row.number(2));
    parts.forEach(part -> reader.stream(query(part), row -> sink.accept(version(row))));
  }

  private String query(String rows) {
    Dialect dialect = reader.dialect();
    Strategy strategy = plan.target().strategy();
    String change =
        Stream.of(CHANGES)
            .map(each -> " when '" + each.stored() + "' then " + each.ordinal())
            .collect(joining("", "cast(case _change", " end as bigint)"));
    return "select _seq, _first_seq, %s, %s, %s, _extract, _deleted, %s from %s where %s%s order by _seq"
        .formatted(
            change,
            dialect.asMicros("_version_at"),
            plan.needsCursorTimes() ? "_cursor_at" : "null",
            dialect.asUtf8("(case when _deleted then '' else cast(_record as text) end || _key)"),
            Sql.quote(plan.route().psa()),
            rows,
            strategy == Strategy.APPEND ? "" : " and _change <> 'older'");
  }

  private StoredVersion version(ResultRow row) {
    return new StoredVersion(
        row.number(1),
        row.number(2),
        CHANGES[(int) row.number(3)],
        Times.ofMicros(row.number(4)),
        row.timeOrNull(5),
        row.number(6),
        row.flag(7),
        row.utf8(8));
  }

  @Override
  public void close() {
    reader.close();
  }
}
