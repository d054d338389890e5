package dev.pannier.source.file;

import static java.util.stream.Collectors.joining;

import dev.pannier.collect.Collector;
import dev.pannier.config.Route;
import dev.pannier.config.Target;

/**
 * Under `extract: undecided`, stops every file but the first. The route is at fault and not the
 * file, which therefore stays, as do those after it.
 */
final class UndecidedExtract {
  private UndecidedExtract() {}

  static void judge(Collector collector, String file) {
    Route route = collector.route();
    if (!route.isUndecided() || collector.files().lastLoaded().isEmpty()) {
      return;
    }
    // The choice also changes the default strategy.
    String appended =
        route.targets().stream()
            .filter(target -> target.config().strategy() == null)
            .map(Target::name)
            .collect(joining(" "));
    throw route.error(
        "extract",
        "%s waits until extract is decided, since its rows may replace the loaded ones or add to them. If each file holds every record, write extract: full%s. If each holds only new ones, write extract: delta. Then run again."
            .formatted(file, appended.isEmpty() ? "" : " and run pannier rebuild " + appended));
  }
}
