package dev.pannier.collect;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.Route;
import dev.pannier.config.Strategy;
import dev.pannier.config.Target;
import dev.pannier.error.Plural;
import dev.pannier.error.UsageFailure;

/**
 * Under `extract: undecided`, stops a file that would give other tables as a full extract than as a
 * delta. The route is at fault and not the file, which therefore stays, as do those after it.
 */
public record UndecidedExtract(Route route, String file) {
  /**
   * Judges a file before it is read.
   *
   * @param isOutOfTurn whether later files have been loaded
   */
  public void judgePlace(Collector collector, boolean isOutOfTurn) {
    if (!route.isUndecided()) {
      return;
    }
    if (isOutOfTurn) {
      throw refusal("It is older than a loaded file, which may or may not replace it");
    }
    if (!route.hasKey() && collector.files().lastLoaded().isPresent()) {
      throw refusal("Its rows may replace the loaded ones, or add to them");
    }
  }

  /** Judges a file by the stored records that it lacks. */
  void judgeAbsences(long absent) {
    if (route.isUndecided() && absent > 0) {
      throw refusal(
          "It lacks %s, which may be deleted or just unchanged"
              .formatted(Plural.count(absent, "loaded record")));
    }
  }

  private UsageFailure refusal(String doubt) {
    // Without a key, the choice also changes the default strategy.
    String appended =
        route.targets().stream()
            .filter(target -> target.config().strategy() == null)
            .filter(target -> target.strategy() == Strategy.APPEND)
            .map(Target::name)
            .collect(joining(" "));
    return route.error(
        "extract",
        "%s waits until extract is decided. %s. If each file holds every record, write extract: full%s. If each holds only new or changed ones, write extract: delta. Then run again."
            .formatted(
                file, doubt, appended.isEmpty() ? "" : " and run pannier rebuild " + appended));
  }
}
