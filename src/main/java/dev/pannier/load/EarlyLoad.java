package dev.pannier.load;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.collect.FirstVersions;
import dev.pannier.collect.VersionSource;
import dev.pannier.config.Target;
import dev.pannier.io.Threads;
import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.stage.Stage;
import dev.pannier.record.RunReport;
import dev.pannier.state.RouteStore;
import dev.pannier.state.TargetStore;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * A target's first load, begun on a thread of its own while the route's first extract is being
 * stored. It stages the versions, and then waits. Unless it is told to {@link #finish}, and finds
 * the route where it expected it, it is rolled back.
 */
public final class EarlyLoad implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EarlyLoad.class);

  private final Target target;
  private final FirstVersions versions;
  private final CompletableFuture<Void> staged = new CompletableFuture<>();
  private final CompletableFuture<Void> wanted = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  /** From here on it is the target's load, and its failure is the run's. */
  private volatile boolean confirmed;

  private EarlyLoad(Target target, FirstVersions versions) {
    this.target = target;
    this.versions = versions;
  }

  static EarlyLoad start(Target target, FirstVersions versions, Consumer<Staging> load) {
    EarlyLoad early = new EarlyLoad(target, versions);
    Map<String, String> logContext = requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
    Threads.startDaemon(
        "early-load",
        () -> {
          MDC.setContextMap(logContext);
          early.run(load);
        });
    return early;
  }

  private void run(Consumer<Staging> load) {
    try {
      load.accept(new FromExtract());
      ended.complete(null);
    } catch (RuntimeException | Error e) {
      ended.completeExceptionally(e);
    } finally {
      staged.complete(null);
    }
  }

  public Target target() {
    return target;
  }

  /** Waits until it needs the extract no longer. */
  public void awaitStaged() {
    staged.join();
  }

  /** Completes the load, or returns false if it has been rolled back, and is still to be made. */
  public boolean finish() {
    wanted.complete(null);
    try {
      ended.join();
    } catch (CompletionException | CancellationException e) {
      if (confirmed) {
        throw Threads.rethrow(requireNonNullElse(e.getCause(), e), RuntimeException.class);
      }
      LOG.debug("{} is loaded from the PSA instead", target.name(), e);
    }
    return confirmed;
  }

  /** Rolls it back, unless it has finished. */
  @Override
  public void close() {
    versions.cancel();
    wanted.cancel(false);
    ended.exceptionally(unneeded -> null).join();
  }

  private final class FromExtract implements Staging {
    @Override
    public LoadPlan adapt(LoadPlan stored) {
      LoadPlan plan = stored.reaching(versions.end());
      if (!plan.isFirstOfNewTable()) {
        throw new CancellationException();
      }
      return plan;
    }

    @Override
    public Stage.Staged run(
        LoadContext load, BiFunction<LoadContext, VersionSource, Stage.Staged> work) {
      if (confirmed) {
        return Staging.super.run(load, work);
      }
      RunReport steps = load.report().apart();
      Stage.Staged rows = work.apply(load.reportingTo(steps), versions);
      staged.complete(null);
      wanted.join();
      LoadPlan plan = load.plan();
      if (!new RouteStore(load.session(), plan.route()).position().equals(plan.upTo())
          || !new TargetStore(load.session())
              .read(target.name())
              .equals(Optional.of(plan.before()))) {
        throw new CancellationException();
      }
      confirmed = true;
      steps.takeSteps().forEach(load.report()::step);
      return rows;
    }
  }
}
