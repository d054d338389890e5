package dev.pannier.status;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.config.Expect;
import dev.pannier.config.Route;
import dev.pannier.record.RunReport;
import dev.pannier.state.QueueStore;
import dev.pannier.state.RunStore;
import dev.pannier.values.Durations;
import dev.pannier.warehouse.Session;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds the times of a route's last news, and of its longest wait, to its expectations. */
public record Freshness(RunStore.LastNews news, QueueStore.Summary queue) {
  /** As a run finds it, whose own extracts are of this moment. */
  public static Freshness during(Session session, RunReport run, Instant now) {
    return new Freshness(
        new RunStore(session).lastNews(run.route(), run.runId(), now),
        new QueueStore(session).summary(run.route()));
  }

  /** How `arrives`, `fresh` and `waiting` stand at an instant. */
  public List<Finding> judge(Route route, Instant now) {
    Expect expect = route.config().expect();
    return Stream.of(
            judge(
                Condition.ARRIVES,
                expect.arrives(),
                news.arrivedAt(),
                now,
                "no extract has arrived for %s",
                "Check the source."),
            judge(
                Condition.FRESH,
                expect.fresh(),
                news.changedAt(),
                now,
                "no record has changed for %s",
                "Check the source."),
            judge(
                Condition.WAITING,
                expect.waiting(),
                requireNonNullElse(queue.waitingSince(), now),
                now,
                "a record has waited for %s",
                "pannier queue list " + route.name() + " says for what."))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<Finding> judge(
      Condition condition,
      @Nullable Duration limit,
      @Nullable Instant last,
      Instant now,
      String fact,
      String advice) {
    Duration age = Duration.between(requireNonNullElse(last, news.knownSince()), now);
    if (limit == null || age.compareTo(limit) <= 0) {
      // A restart begins the count anew, which is no recovery while there has never been any news.
      return limit != null && last == null
          ? Optional.empty()
          : Optional.of(Finding.of(condition, null, now));
    }
    String problem =
        "%s, and expect.%s is %s. %s"
            .formatted(
                fact.formatted(Durations.format(age)),
                condition.written(),
                Durations.format(limit),
                advice);
    return Optional.of(Finding.of(condition, problem, now));
  }
}
