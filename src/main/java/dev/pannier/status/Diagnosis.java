package dev.pannier.status;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.CamelConfig;
import dev.pannier.config.Schedule;
import dev.pannier.config.Timing;
import dev.pannier.error.Plural;
import dev.pannier.io.Times;
import dev.pannier.state.Half;
import dev.pannier.state.LoggedRun;
import dev.pannier.state.PublicationStore;
import dev.pannier.state.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds why a route is not ok, as far as that lies in the route itself. Each cause follows from how
 * things stand now, so it ends as soon as they change.
 *
 * @param zone the project's, for schedules and for the times in the causes
 */
record Diagnosis(RouteFacts facts, ZoneId zone, Instant now) {
  /** A firing may wait this long for a slot, or for the routes that it comes after. */
  private static final Duration GRACE = Duration.ofMinutes(1);

  private static final int FILES_NAMED = 5;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT);

  /** A new kind of cause is a method here, which reads a component of {@link RouteFacts}. */
  List<Cause> causes() {
    return Stream.of(
            failedRuns(),
            failedFiles(),
            failingUpstream(),
            interruption(),
            overdueCollection(),
            outstandingLoad(),
            missedExpectations(),
            deadLetters(),
            warnings(),
            nothingYet())
        .flatMap(Function.identity())
        .toList();
  }

  private Stream<Cause> failedRuns() {
    return Stream.of(Half.values())
        .flatMap(half -> facts.failure(half).stream())
        .distinct()
        .filter(run -> !facts.failedByFiles(run))
        .map(
            run -> new Cause(Health.FAILED, String.join("\n", facts.standingLines(run)), run.id()));
  }

  /** Once the route has collected well again, such a file is a dead letter like any other. */
  private Stream<Cause> failedFiles() {
    long failedRun = facts.failure(Half.COLLECT).map(LoggedRun::id).orElse(0L);
    List<Cause> all =
        facts.openFiles().stream()
            .map(
                file ->
                    new Cause(
                        file.runId() == failedRun ? Health.FAILED : Health.WARNING,
                        file.path() + " is not loaded: " + file.reason(),
                        file.runId()))
            .sorted(Comparator.comparing(Cause::health))
            .toList();
    int more = all.size() - FILES_NAMED;
    return Stream.concat(
        all.stream().limit(FILES_NAMED),
        more > 0
            ? one(
                Health.WARNING,
                Plural.count(more, "more file lies", "more files lie") + " in failed/.")
            : Stream.empty());
  }

  private Stream<Cause> failingUpstream() {
    return Stream.ofNullable(facts.upstreamProblem())
        .filter(problem -> facts.route().config().source() instanceof CamelConfig)
        .map(problem -> Cause.of(Health.FAILED, "What feeds it fails: " + problem));
  }

  /** A command that mends history has no half, so only its place as the last run tells. */
  private Stream<Cause> interruption() {
    List<LoggedRun> ended =
        facts.history().stream().filter(run -> run.status() != RunStatus.RUNNING).toList();
    Optional<LoggedRun> cut =
        ended.stream().filter(run -> run.status() == RunStatus.INTERRUPTED).findFirst();
    if (facts.cutShort().isEmpty() && cut.filter(run -> run.equals(ended.get(0))).isEmpty()) {
      return Stream.empty();
    }
    String which = cut.map(run -> "The run of " + time(run.startedAt())).orElse("A run");
    return Stream.of(
        new Cause(
            Health.INTERRUPTED,
            which
                + " was interrupted: its process ended, or lost the warehouse. The next run carries"
                + " on.",
            cut.map(LoggedRun::id).orElse(0L)));
  }

  private Schedule schedule() {
    return facts.route().config().schedule();
  }

  private Stream<Cause> overdueCollection() {
    Timing timing = schedule().collect();
    if (timing == null || facts.route().config().source() instanceof CamelConfig) {
      return Stream.empty();
    }
    return missedFiring(Half.COLLECT, timing).stream()
        .map(
            due ->
                Cause.of(
                    Health.LATE,
                    "It was due to run at %s, and has not. Check that serve is running."
                        .formatted(time(due))));
  }

  /**
   * A run by hand makes up for a firing, though it leaves the stored time as it is. A half that
   * fails pauses on purpose.
   */
  private Optional<Instant> missedFiring(Half half, Timing timing) {
    if (facts.history().isEmpty() || facts.currentRun().isPresent()) {
      return Optional.empty();
    }
    Duration grace = facts.failure(half).isPresent() ? GRACE.plus(Schedule.LONGEST_PAUSE) : GRACE;
    Optional<LoggedRun> last = facts.last(half);
    Instant idleSince = last.map(run -> run.startedAt().plus(run.took())).orElse(Instant.EPOCH);
    Optional<Instant> due =
        Stream.concat(
                Stream.ofNullable(facts.firings().get(half)),
                last.map(run -> timing.after(run.startedAt(), zone)).stream())
            .reduce(Times::max);
    return due.or(() -> Optional.of(timing.after(facts.news().knownSince(), zone)))
        .filter(time -> Times.max(time, idleSince).plus(grace).isBefore(now));
  }

  /** Collected rows may wait for a load that has its own schedule, and for no other. */
  private Stream<Cause> outstandingLoad() {
    if (!facts.isBehind()) {
      return Stream.empty();
    }
    String name = facts.route().name();
    String state =
        (facts.pending() > 0
                ? Plural.count(facts.pending(), "collected change is", "collected changes are")
                    + " not loaded. "
                : "Its history was mended, and its targets do not show that yet. ")
            + facts
                .loadedAt()
                .map(at -> "It last loaded at " + time(at) + ".")
                .orElse("It has never loaded.");
    Timing timing = schedule().load();
    boolean apart =
        schedule().loadsApart() || facts.route().config().source() instanceof CamelConfig;
    if (timing != null && apart) {
      Optional<Instant> missed = missedFiring(Half.LOAD, timing);
      if (missed.isPresent()) {
        String due = " Its load was due at %s. Check that serve is running.";
        return one(Health.LATE, state + due.formatted(time(missed.get())));
      }
    } else if (facts.currentRun().isEmpty()) {
      return one(Health.LATE, state + " pannier load " + name + " loads now.");
    }
    return facts.loadedAt().isEmpty() ? one(Health.NEW, state) : Stream.empty();
  }

  /** These stand apart, since a destination holds back no other route. */
  List<Cause> outstandingPublications() {
    return facts.published().stream()
        .filter(PublicationStore.PublishedTable::isBehind)
        .flatMap(this::outstanding)
        .distinct()
        .toList();
  }

  /** Publishing follows a load, and is given a moment for that. */
  private Stream<Cause> outstanding(PublicationStore.PublishedTable table) {
    if (table.error() != null) {
      return one(Health.FAILED, sentence(table.error()));
    }
    return facts.loadedAt().filter(at -> at.plus(GRACE).isBefore(now)).stream()
        .map(
            at ->
                Cause.of(
                    Health.LATE,
                    "%s is behind in the destination %s. pannier publish brings it up to date."
                        .formatted(table.target(), table.destination())));
  }

  private Stream<Cause> missedExpectations() {
    return facts.freshness().misses(facts.route(), now).stream()
        .map(miss -> Cause.of(Health.LATE, sentence(requireNonNullElse(miss.problem(), ""))));
  }

  private Stream<Cause> deadLetters() {
    long records = facts.queue().dead() - facts.openFiles().size();
    return records <= 0
        ? Stream.empty()
        : one(
            Health.WARNING,
            "It has %s. pannier queue list %s says why."
                .formatted(Plural.count(records, "dead letter"), facts.route().name()));
  }

  private Stream<Cause> warnings() {
    return Stream.concat(
        Stream.concat(facts.last(Half.COLLECT).stream(), facts.lastFinished().stream())
            .distinct()
            .filter(Diagnosis::hasWarned)
            .flatMap(
                run ->
                    facts.standingLines(run).stream()
                        .map(line -> new Cause(Health.WARNING, line, run.id()))),
        facts.news().warnings().stream().map(line -> Cause.of(Health.WARNING, line)));
  }

  /** A command that mends history has no half, so its failure leaves the route running. */
  private static boolean hasWarned(LoggedRun run) {
    return run.status() == RunStatus.WARNING
        || (run.status() == RunStatus.FAILED && run.failedByHalf().isEmpty());
  }

  private Stream<Cause> nothingYet() {
    if (facts.loadedAt().isPresent()
        || facts.isBehind()
        || !facts.openFiles().isEmpty()
        || failedRuns().findAny().isPresent()) {
      return Stream.empty();
    }
    if (facts.news().arrivedAt() != null) {
      // Its extracts were empty, so a load had nothing to do.
      return facts.last(Half.LOAD).isPresent()
          ? Stream.empty()
          : one(Health.NEW, "It has never loaded.");
    }
    String collected = facts.history().isEmpty() ? "It has never run" : "Nothing has arrived yet";
    return one(Health.NEW, collected + ", so it has never loaded.");
  }

  private static Stream<Cause> one(Health health, String text) {
    return Stream.of(Cause.of(health, text));
  }

  private static String sentence(String clause) {
    return clause.substring(0, 1).toUpperCase(Locale.ROOT) + clause.substring(1);
  }

  private String time(Instant time) {
    return TIME.format(time.atZone(zone));
  }
}
