package dev.pannier.alert;

import dev.pannier.state.Half;
import java.util.Locale;

/** Something that can be wrong with a route, or with `serve` itself, for a while. */
public enum Condition {
  COLLECT("failed"),
  LOAD("failed"),
  /** Nothing is run on schedule, since the warehouse is out of reach. */
  WAREHOUSE("failed"),
  /** A run has made no progress for a long time. */
  STUCK("failed"),
  /** `serve` cannot use the configuration that is on disk. */
  CONFIGURATION("failed"),
  /** The scheduler of `serve` fires nothing, though the warehouse is there. */
  SCHEDULER("failed"),
  /** A Camel route that feeds it fails before the `pannier:` endpoint. */
  UPSTREAM("failed"),
  DEAD_LETTERS("dead_letters"),
  MIN_ROWS("expectation"),
  MAX_ROWS("expectation"),
  ARRIVES("expectation"),
  FRESH("expectation"),
  WAITING("expectation");

  private final String event;

  Condition(String event) {
    this.event = event;
  }

  /** That a half of a route fails. */
  public static Condition of(Half half) {
    return half == Half.COLLECT ? COLLECT : LOAD;
  }

  /** The event of the alert that goes out when it begins. */
  String event() {
    return event;
  }

  /**
   * Conditions with one subject are one alert: it begins with the first and clears with the last.
   */
  String subject() {
    return switch (this) {
      case COLLECT, LOAD, WAREHOUSE, STUCK -> event;
      default -> written();
    };
  }

  public String written() {
    return name().toLowerCase(Locale.ROOT);
  }
}
