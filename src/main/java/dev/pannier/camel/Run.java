package dev.pannier.camel;

import dev.pannier.config.Target;
import java.util.List;

/** One run of one YAML route, whose lock is in hand. */
public interface Run {
  /** Reads the source into the PSA, if the run is to collect. */
  void collect();

  /** None if the run is not to load. */
  List<Target> targetsToLoad();

  void load(Target target);

  /** Notes that collecting, or loading one target, has failed. The run goes on. */
  void fail(Throwable cause);
}
