package dev.pannier.source.file;

import dev.pannier.collect.Extract;
import dev.pannier.collect.Intake;
import dev.pannier.common.Failure;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.config.Strategy;
import java.time.Duration;
import java.time.Instant;

/** Keeps a file that is dated before the newest loaded one from overwriting newer records. */
final class LateFiles {
  private LateFiles() {}

  /** One such slip would make every later file late, for good. */
  static void refuseFarFuture(String name, Instant date) {
    if (date.isAfter(Instant.now().plus(Duration.ofDays(366)))) {
      throw new Failure(
          name
              + " is dated "
              + date
              + ", more than a year ahead. Correct its name, or check as_of.");
    }
  }

  /** Refuses the late file now, or has its commit do so where that depends on its partitions. */
  static void guard(Intake intake, Extract extract, String name, Instant date, Instant newest) {
    Route route = intake.route();
    Failure refusal =
        new Failure(
            "%s is dated %s, before the newest loaded file (%s), and could overwrite newer records. To load it anyway, drop it again and run with an --as-of that is not earlier than that."
                .formatted(name, date, newest));
    boolean keepsSnapshots =
        route.targets().stream().anyMatch(target -> target.strategy() == Strategy.SNAPSHOT);
    if (keepsSnapshots || route.extract() == ExtractMode.FULL) {
      throw refusal;
    }
    if (route.extract() == ExtractMode.PARTITION) {
      extract.alongside(
          session -> {
            if (intake.files().lastOverlapsNewer(session, route.psa(), date)) {
              throw refusal;
            }
          });
    } else if (route.hasKey() && route.cursorField() == null) {
      throw refusal;
    }
  }
}
