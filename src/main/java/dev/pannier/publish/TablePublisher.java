package dev.pannier.publish;

import static java.util.Objects.requireNonNull;

import dev.pannier.config.Project;
import dev.pannier.error.Failure;
import dev.pannier.record.TableName;
import dev.pannier.state.ChangeLog;
import dev.pannier.state.PublicationStore;
import dev.pannier.state.TargetState;
import dev.pannier.state.TargetStore;
import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings one table of a destination up to its target. The caller holds the destination's lock.
 *
 * @param full whether to send everything, also over what someone else has written
 */
record TablePublisher(
    DestinationContext context,
    Destination destination,
    PublicationStore.PublishedTable known,
    boolean full) {
  private static final Logger LOG = LoggerFactory.getLogger(TablePublisher.class);
  private static final int ATTEMPTS = 3;

  /**
   * What the read of the warehouse has found.
   *
   * @param stale whether the target has yet to be refilled, and so may itself hold what was erased
   * @param commit null if the table is up to date
   */
  private record Prepared(
      ChangeLog.Head head,
      boolean stale,
      TableOutcome.Result result,
      DestinationTable.@Nullable Commit commit) {}

  TableOutcome.Result publish() {
    for (int attempt = 1; ; attempt++) {
      try (DestinationTable table = destination.open(name())) {
        return publish(table, table.state());
      } catch (ConcurrentChange e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private TableName name() {
    return TableName.parse(known.target());
  }

  private TableOutcome.Result publish(DestinationTable table, TableState state) {
    String warehouse =
        context.warehouse().ask(session -> new PublicationStore(session).warehouseId());
    Checkpoint ours =
        state instanceof TableState.Published found
                && found.checkpoint().warehouse().equals(warehouse)
                && found.checkpoint().target().equals(known.target())
            ? found.checkpoint()
            : null;
    if (known.state() == PublicationStore.State.OBSOLETE
        || (known.state() == PublicationStore.State.INACTIVE && ours == null)) {
      return forget(table, state, ours != null);
    }
    refuseOthers(state, warehouse);
    Optional<Prepared> found = read(table, ours);
    if (found.isEmpty()) {
      return withoutTarget(ours);
    }
    Prepared prepared = found.get();
    if (prepared.commit() != null) {
      LOG.debug("publishing {} to {}", known.target(), context.name());
      prepared.commit().run();
    } else {
      table.maintain();
    }
    if (state instanceof TableState.Missing && known.location() != null) {
      LOG.warn(
          "{} was published to {} as {}, which is not there any more, so it has been created again."
              + " Grant its privileges again. If the destination has moved, remove the old table,"
              + " which erase no longer reaches.",
          known.target(),
          context.name(),
          known.location());
    }
    confirm(table, prepared, prepared.commit() != null);
    if (known.erasurePending()) {
      purge(table, prepared);
    }
    return prepared.result();
  }

  private TableOutcome.Result forget(DestinationTable table, TableState state, boolean drop) {
    if (drop && state instanceof TableState.Published found && found.changedByOthers()) {
      throw new Failure(
          "the target is gone, but someone else has changed %s, so Pannier does not drop it. Drop or rename it there."
              .formatted(destination.nameOf(name())));
    }
    if (drop) {
      table.drop();
    }
    record(store -> store.forget(known));
    return drop ? TableOutcome.Result.DROPPED : TableOutcome.Result.UP_TO_DATE;
  }

  private void refuseOthers(TableState state, String warehouse) {
    String there = destination.nameOf(name());
    if (state instanceof TableState.Foreign) {
      throw new Failure(
          "Pannier did not create %s there, and never overwrites it. Rename or drop that table, or leave the target out of tables."
              .formatted(there));
    }
    if (!(state instanceof TableState.Published found)) {
      return;
    }
    String other = found.checkpoint().target();
    if (!other.equals(known.target())
        && found.checkpoint().warehouse().equals(warehouse)
        && context.project().hasTarget(other)
        && context.project().settings().destinationsOf(other).contains(context.name())) {
      throw new Failure(
          "%s is the table of the target %s. Rename one of the two, or leave it out of tables. If the table was given this name there, drop it."
              .formatted(there, other));
    }
    if (full) {
      return;
    }
    String remedy =
        known.state() == PublicationStore.State.ACTIVE
            ? " pannier publish " + known.target() + " --full replaces all of its rows."
            : " It may hold what has been erased, and the project no longer publishes it. Drop it"
                + " there.";
    if (!found.checkpoint().warehouse().equals(warehouse)) {
      throw new Failure(there + " was published from another warehouse." + remedy);
    }
    if (!other.equals(known.target())) {
      throw new Failure(there + " was published from the target " + other + "." + remedy);
    }
    if (found.changedByOthers()) {
      throw new Failure("someone else has changed " + there + " since Pannier wrote it." + remedy);
    }
  }

  /** Empty if the warehouse has no table for the target. */
  private Optional<Prepared> read(DestinationTable table, @Nullable Checkpoint had) {
    try (Session session = context.warehouse().open()) {
      if (session.columns(name()).isEmpty()) {
        return Optional.empty();
      }
      return session.transactionResult(
          () -> {
            session.dialect().snapshotOf(name()).forEach(session::execute);
            return new TargetStore(session)
                .read(known.target())
                .filter(state -> state.model() != null)
                .map(state -> prepare(session, state, table, had));
          });
    }
  }

  private Prepared prepare(
      Session session, TargetState state, DestinationTable table, @Nullable Checkpoint had) {
    TargetRead read = TargetRead.of(session, name(), state, partitionBy(had));
    Optional<Publication> lacking =
        had == null || full ? Optional.of(read.everything()) : read.since(had, table.isInDoubt());
    TableOutcome.Result result =
        lacking
            .map(
                each ->
                    each.change() instanceof Publication.Change.Delta
                        ? TableOutcome.Result.UPDATED
                        : TableOutcome.Result.REPLACED)
            .orElse(TableOutcome.Result.UP_TO_DATE);
    // Nothing refills a target that the project has lost, so erase has changed its table in place.
    boolean stale = state.stale() && context.project().hasTarget(known.target());
    return new Prepared(read.log().head(), stale, result, lacking.map(table::prepare).orElse(null));
  }

  /** A target that the project has lost stays partitioned as it was. */
  private List<String> partitionBy(@Nullable Checkpoint had) {
    Project project = context.project();
    return project.hasTarget(known.target())
        ? project.target(known.target()).config().partitionBy()
        : requireNonNull(had).layout().partitionBy();
  }

  private TableOutcome.Result withoutTarget(@Nullable Checkpoint had) {
    if (had != null && known.erasurePending()) {
      throw new Failure(
          "%s may hold what has been erased, and the warehouse no longer has the target's table to publish in its place. Drop it there."
              .formatted(destination.nameOf(name())));
    }
    if (had != null || known.pending() != 0) {
      throw new Failure("the warehouse has no such table to publish. Run pannier load.");
    }
    record(store -> store.setError(known, null));
    return TableOutcome.Result.UP_TO_DATE;
  }

  private void confirm(DestinationTable table, Prepared prepared, boolean written) {
    String location = table.location();
    if (written || known.isBehind() || !location.equals(known.location())) {
      record(store -> store.confirm(known, prepared.head().load(), location, written));
    }
  }

  private void purge(DestinationTable table, Prepared prepared) {
    if (prepared.stale()) {
      throw new Failure(
          "the target has yet to be loaded again without what was erased, so its table there may"
              + " still hold that. Run pannier load, and publish again.");
    }
    table.purge();
    confirm(table, prepared, false);
    record(store -> store.confirmPurge(known, prepared.head().erasedIn()));
  }

  private void record(Consumer<PublicationStore> change) {
    PublicationStore.change(context.warehouse(), change);
  }
}
