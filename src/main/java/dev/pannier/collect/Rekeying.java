package dev.pannier.collect;

import dev.pannier.config.ExtractMode;
import dev.pannier.config.FileConfig;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.io.Times;
import dev.pannier.record.Expiry;
import dev.pannier.record.Field;
import dev.pannier.record.RawRecord;
import dev.pannier.record.TableName;
import dev.pannier.state.Coverage;
import dev.pannier.state.ExtractHistory;
import dev.pannier.state.ExtractKind;
import dev.pannier.state.ExtractStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.MarkerStore;
import dev.pannier.state.RecordTraces;
import dev.pannier.state.RejectedRecords;
import dev.pannier.state.RouteIdentity;
import dev.pannier.state.RouteTables;
import dev.pannier.state.StoredExtract;
import dev.pannier.state.TargetModel;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.state.UncollectedStore;
import dev.pannier.state.UndoneStore;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out a route's history under its new key, cursor field or partitions. An archived file is
 * read again, and any other extract is {@linkplain RecalledExtracts recalled}. Use it as a {@link
 * HistoryRewrite} is used.
 *
 * @param former how the route has collected until now
 * @param parent null unless the route has details, and their parent's key changes in the same
 *     transaction
 */
public record Rekeying(
    Collector collector,
    Session session,
    Rereader rereader,
    RouteIdentity former,
    @Nullable NewParent parent) {
  /** Gives a detail the key fields of a parent, in place of those that it has. */
  public interface Adoption {
    RawRecord adopt(RawRecord detail, RawRecord parent, Spelling ofParent);
  }

  /**
   * A parent route whose key changes too.
   *
   * @param keys gives a stored record's new key, or null if part of that is empty
   */
  public record NewParent(
      Route route, BiFunction<RawRecord, Spelling, @Nullable String> keys, Adoption details) {}

  /**
   * Does some work with the function that gives the new key of each of a route's stored records.
   */
  public static void withKeys(
      Collector collector,
      RouteIdentity former,
      Consumer<BiFunction<RawRecord, Spelling, @Nullable String>> work) {
    try (ExtractSpool unused = new ExtractSpool(collector.scratch())) {
      StoredEncoder encoder =
          collector
              .warehouse()
              .ask(session -> StoredEncoder.of(session, collector.route(), former))
              .apply(unused);
      work.accept((record, spelling) -> encoder.key(record, spelling, ""));
    }
  }

  public void apply() {
    Route route = collector.route();
    ExtractHistory extracts = new ExtractHistory(session, route);
    List<StoredExtract> collected = extracts.from(1);
    collected.forEach(extract -> recover(extracts, extract));
    RejectedRecords rejected = new RejectedRecords(session, route.name());
    long deadBefore = rejected.count();
    boolean newKeys = parent != null || changes(RouteIdentity.PRIMARY_KEY);
    rejected.replace(
        () ->
            new HistoryRewrite(collector, session, rereader)
                .replaceAll(
                    newKeys, (timeline, evidence) -> addAll(collected, timeline, evidence)));
    long dead = rejected.count();
    if (dead > deadBefore) {
      collector
          .report()
          .warn(
              "%s, since the key is empty or another has it too. See pannier queue %s."
                  .formatted(
                      Plural.count(
                          dead, "record is now a dead letter", "records are now dead letters"),
                      route.name()),
              Expiry.EMPTY_QUEUE);
    }
    if (route.extract() == ExtractMode.PARTITION) {
      RouteTables.indexes(session.dialect(), route, true).forEach(session::execute);
    }
    if (newKeys) {
      rekeyUndone();
      route.targets().forEach(this::forgetParentFields);
      new MarkStore(session, route.name()).put(Mark.REKEYED_AT, Times.now().toString());
    }
    forgetSource(extracts);
  }

  /**
   * Erasing finds an undone row by its key, and a detail by its parent's, which only the history
   * could tell.
   */
  private void rekeyUndone() {
    Route route = collector.route();
    TableName undone = new UndoneStore(session, route.name()).table();
    if (session.columns(undone).isEmpty()) {
      return;
    }
    session.execute(
        "delete from " + Sql.quote(undone) + (parent == null ? " where _record is null" : ""));
    // Its own extract is gone, with the way that it spelled values.
    Spelling spelling =
        new ExtractStore(session, route.name())
            .lastSpellingUpTo(Long.MAX_VALUE)
            .orElse(Spelling.json(route.zone()));
    TableName keys =
        session.createTemporary(
            "pannier_undone_keys",
            List.of(new Column("_seq", ColumnType.BIGINT), new Column("_key", ColumnType.TEXT)));
    try (ExtractSpool unused = new ExtractSpool(collector.scratch())) {
      StoredEncoder encoder = StoredEncoder.of(session, route, former).apply(unused);
      new StoredRecords(session, route, undone)
          .mapInto(
              keys,
              row ->
                  new @Nullable Object[] {
                    row.seq(), encoder.key(row.record(), spelling, row.scope())
                  });
    }
    session.execute(
        "update %s as u set _key = k._key from %s k where k._seq = u._seq"
            .formatted(Sql.quote(undone), Sql.quote(keys)));
  }

  /**
   * Elements and details gain the fields of their parent's key. The refill finds those of the new
   * one, and so drops the columns of the former, which would be null in every row.
   */
  private void forgetParentFields(Target target) {
    if (parent == null && target.config().unnest() == null) {
      return;
    }
    TargetStore targets = new TargetStore(session);
    TargetState state = targets.read(target.name()).orElse(null);
    TargetModel model = state == null ? null : state.model();
    if (state != null && model != null && state.route().equals(target.route())) {
      List<Field> own =
          model.fields().stream().filter(field -> !Names.isOfParent(field.path().get(0))).toList();
      targets.replace(target.name(), state, state.with(model.with(own)));
    }
  }

  private boolean changes(String setting) {
    return former.differsIn(setting, collector.route());
  }

  /** Sets what an extract covers under the new settings. */
  private void recover(ExtractHistory extracts, StoredExtract extract) {
    Coverage coverage = extract.coverage();
    boolean ofRecords = extract.isFile() || extract.kind() == ExtractKind.PASS;
    boolean readInFull =
        coverage.mode() == ExtractMode.FULL && !extract.isFile() && !former.cursorField().isEmpty();
    if (changes(RouteIdentity.PARTITION_BY)
        && ofRecords
        && coverage != Coverage.REPEAT
        && !readInFull) {
      coverage = Coverage.of(collector.route().extract());
    }
    // Which records it asked for can no longer be told from their cursors.
    boolean reachIsLost = changes(RouteIdentity.CURSOR_FIELD) && extract.coversFrom() != null;
    // Format 1 left the coverage to the configuration, which may have changed.
    extracts.cover(extract.id(), reachIsLost ? Coverage.FULL_BUT_UNFETCHED : coverage, reachIsLost);
  }

  private void addAll(List<StoredExtract> collected, Timeline timeline, EvidenceTables evidence) {
    RecalledExtracts recalled = RecalledExtracts.prepare(collector, former, parent, evidence);
    ExtractHistory extracts = new ExtractHistory(session, collector.route());
    Set<Object> deliveries = new HashSet<>();
    long afterSeq = 0;
    for (Timeline.Step step : timeline.steps()) {
      StoredExtract was = collected.get(step.position);
      collector.report().progress("taking in extracts", step.position);
      if (was.coverage() == Coverage.REPEAT || isCopy(step, deliveries)) {
        step.summary = step.summary.withoutEntries();
        extracts.cover(was.id(), Coverage.REPEAT, false);
      } else {
        Set<EncodedEntry.Kind> kinds;
        if (was.isFile() && !hasGrown(step, deliveries) && read(step, evidence)) {
          recalled.pass(step);
          kinds = step.summary.kinds();
          extracts.setWhole(was.id(), step.summary.whole());
        } else {
          kinds = recalled.add(step, was, afterSeq);
          if (kinds.contains(EncodedEntry.Kind.REJECTED)) {
            extracts.setWhole(was.id(), false);
          }
        }
        requireSomeKey(was, kinds);
      }
      afterSeq = was.lastSeq();
    }
    warnOf(recalled.doubtful());
  }

  private boolean addsEveryRow(Timeline.Step step) {
    return step.stored.isFile() && StagedKeys.allNew(collector.route(), step.summary.plan());
  }

  /** A route without a key skips a delta file that has the same bytes as an earlier one. */
  private boolean isCopy(Timeline.Step step, Set<Object> deliveries) {
    boolean dated =
        collector.route().config().source() instanceof FileConfig files && files.asOf() != null;
    return addsEveryRow(step)
        && !former.primaryKey().isEmpty()
        && collector
            .files()
            .ofExtract(step.stored.id())
            .filter(
                file -> !deliveries.add(List.of(file.sha256(), dated ? step.stored.datedAt() : "")))
            .isPresent();
  }

  /**
   * Whether the file was read before, in part. Without a key its first rows would count twice, and
   * with one it may have taken back a record that was cut short.
   */
  private boolean hasGrown(Timeline.Step step, Set<Object> deliveries) {
    StoredExtract file = step.stored;
    return !deliveries.add(List.of(file.name(), file.arrivedAt()))
        && file.coverage() == Coverage.DELTA
        && (addsEveryRow(step) || file.counts().deleted() > 0);
  }

  /** Returns false if the file is gone, or does not give the records that it gave then. */
  private boolean read(Timeline.Step step, EvidenceTables evidence) {
    Spelling spelling = new ExtractHistory(session, collector.route()).spelling(step.stored.id());
    try (Extract extract = rereader.read(step.stored, spelling)) {
      boolean same = extract.summary().received() == step.stored.counts().received();
      if (same) {
        evidence.add(step, extract, Timeline.Basis.REPLACED);
      }
      return same;
    } catch (Rereader.Unavailable e) {
      return false;
    }
  }

  private void requireSomeKey(StoredExtract was, Set<EncodedEntry.Kind> kinds) {
    if (was.kind() != ExtractKind.STREAM
        && was.counts().changed() > 0
        && kinds.equals(Set.of(EncodedEntry.Kind.REJECTED))) {
      throw new Failure(
          "no record of %s, in run %d, has a whole primary_key, so nothing was changed. Choose a key that every record has, or set aliases if the field had another name."
              .formatted(was.name(), was.runId()));
    }
  }

  private void warnOf(Set<StoredExtract> doubtful) {
    if (doubtful.isEmpty()) {
      return;
    }
    StoredExtract first = doubtful.iterator().next();
    String remedy =
        collector.route().config().source().isPolled()
            ? "The next run reads all of the source, which mends the present versions."
            : "To mend the present versions, have all records delivered again.";
    collector
        .report()
        .warn(
            "%s, of run %d,%s cannot be read again, and the PSA and the queue do not tell all that it held: a repeat leaves no trace, and a deletion has no record. Some versions or deletions since then may be missing or misplaced. %s"
                .formatted(
                    first.name(),
                    first.runId(),
                    doubtful.size() > 1
                        ? " like " + Plural.count(doubtful.size() - 1, "later extract") + ","
                        : "",
                    remedy));
  }

  /** What the route remembers of its source was learned under the former settings. */
  private void forgetSource(ExtractHistory extracts) {
    Route route = collector.route();
    MarkStore marks = new MarkStore(session, route.name());
    if (changes(RouteIdentity.CURSOR_FIELD)) {
      Stream.of(Mark.WATERMARK, Mark.FEED_WATERMARK)
          .flatMap(mark -> Stream.of(mark, mark.reached(), mark.earlier()))
          .forEach(marks::remove);
      extracts.forgetBeginnings();
    }
    if (route.config().source().isPolled() && route.config().incremental() != null) {
      marks.put(Mark.READ_EVERYTHING, "its history has been worked out again");
    }
    Stream.of(Mark.PARENT_SEQ, Mark.LAST_KEY_LIST, Mark.HAS_FORMAT_1_IDENTITIES)
        .forEach(marks::remove);
    session.execute("drop table if exists " + Sql.quote(RouteTables.format1Identities(route)));
    new MarkerStore(session, route.name()).clear();
    UncollectedStore.clear(session, route.name());
    if (parent != null) {
      marks.remove(Mark.EXPECTED_FIELDS);
      RecordTraces traces = new RecordTraces(session, route.name());
      traces.removeScopes(traces.retriedScopes() + " retried");
    }
  }
}
