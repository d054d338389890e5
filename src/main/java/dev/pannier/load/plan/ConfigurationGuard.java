package dev.pannier.load.plan;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.pannier.config.Target;
import dev.pannier.config.bind.YamlFile;
import dev.pannier.error.Failure;
import dev.pannier.io.Times;
import dev.pannier.state.ConfigurationVersion;
import dev.pannier.state.TargetModel;
import dev.pannier.warehouse.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a process from loading a target under an older configuration than the table follows. A
 * checkout or a copy gives a file any time, so the target's own history decides where it can:
 *
 * <ol>
 *   <li>A folder that had the table's configuration, and now has another, has moved on from it.
 *   <li>Elsewhere, a configuration that the table has already left behind is the older one.
 *   <li>Between two that have never met, the file that was saved later wins.
 * </ol>
 */
public record ConfigurationGuard(Session session, Path folder, Target target, YamlFile file) {
  /** A smaller difference between two clocks may be only the time that asking took. */
  private static final Duration LEAST_SKEW = Duration.ofSeconds(2);

  private static final String HOST = host();

  /** Returns what the target is to remember, or fails if this configuration is the older one. */
  public ConfigurationVersion admit(@Nullable ConfigurationVersion stored, boolean rebuild) {
    String fingerprint = fingerprint(target, target.route(), TargetModel.definitionOf(target));
    String node = HOST + ":" + realPath(folder);
    if (stored != null && stored.fingerprint().equals(fingerprint)) {
      return stored.alsoOn(node, file.readAt());
    }
    Instant now = session.first("select current_timestamp", row -> row.time(1)).orElseThrow();
    Instant savedAt = savedAt(now);
    Map<String, Instant> nodes = Map.of(node, file.readAt());
    if (stored == null) {
      return new ConfigurationVersion(fingerprint, savedAt, now, nodes, List.of());
    }
    requireCurrent();
    Instant hadItAt = stored.nodes().get(node);
    boolean movedOn = hadItAt != null && !file.readAt().isBefore(past(hadItAt, Times.now()));
    Instant theirs = past(stored.savedAt(), now);
    boolean newer =
        stored.replaced().contains(fingerprint)
            ? rebuild && savedAt.isAfter(past(stored.appliedAt(), now))
            : !savedAt.isBefore(theirs);
    if (!movedOn && !newer) {
      throw new Failure(
          "its table follows a newer configuration than this one, which another process applied at %s. Bring %s up to date here. Or, to go back to it on purpose, save that file again and run pannier rebuild %s."
              .formatted(
                  stored.appliedAt().truncatedTo(ChronoUnit.SECONDS), file.name(), target.name()));
    }
    return new ConfigurationVersion(
        fingerprint, Times.max(savedAt, theirs), now, nodes, stored.withItself());
  }

  /** Fails if the file on this machine's disk is not the one that this process read. */
  public void requireCurrent() {
    if (file.hasChanged()) {
      throw new Failure(
          file.name()
              + " has changed since this process read it, so the table is left as it is. Run the"
              + " command again; serve takes up a valid change by itself.");
    }
  }

  /**
   * What a table is to remember after a rename, which changes its configuration but not its rows.
   *
   * @param target as it is configured under the new names
   * @param formerRoute its route before
   * @param former its model before
   * @param model the same under the new names
   */
  public static TargetModel renamed(
      Target target, String formerRoute, TargetModel former, TargetModel model) {
    ConfigurationVersion stored = former.provenance();
    String fingerprint = fingerprint(target, target.route(), model.definition());
    if (stored == null
        || stored.fingerprint().equals(fingerprint)
        || !stored.fingerprint().equals(fingerprint(target, formerRoute, former.definition()))) {
      return model;
    }
    // No folder has had it yet, so none that still has the old names counts as having moved on.
    return model.confirmedBy(
        target,
        new ConfigurationVersion(
            fingerprint, stored.savedAt(), stored.appliedAt(), Map.of(), stored.withItself()));
  }

  private static String fingerprint(Target target, String route, String definition) {
    String all =
        String.join(
            "\n",
            route,
            target.strategy().name(),
            definition,
            TargetModel.declaredBy(target),
            target.config().newColumns().name(),
            String.join("\n", TargetModel.conditionsOf(target)));
    return HexFormat.of().toHexDigits(Hashing.murmur3_128().hashCharsToLong(all));
  }

  private Instant savedAt(Instant warehouseNow) {
    Duration skew = Duration.between(Times.now(), warehouseNow);
    Duration correction = skew.abs().compareTo(LEAST_SKEW) < 0 ? Duration.ZERO : skew;
    return Times.min(file.savedAt().plus(correction), warehouseNow);
  }

  /** A time that a clock has not reached was written while it was wrong, and orders nothing. */
  private static Instant past(Instant time, Instant now) {
    return time.isAfter(now) ? Instant.EPOCH : time;
  }

  private static Path realPath(Path folder) {
    try {
      return folder.toRealPath();
    } catch (IOException e) {
      return folder.toAbsolutePath();
    }
  }

  private static String host() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException unresolved) {
      // The message begins with the name.
      return String.valueOf(unresolved.getMessage()).split(":", 2)[0];
    }
  }
}
