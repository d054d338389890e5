package dev.pannier.collect;

import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.record.RunReport;
import dev.pannier.state.FileStore;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A source's way into the PSA during one run of its route, which holds the route's lock. */
public record Collector(
    Route route,
    Warehouse warehouse,
    Path scratch,
    CollectOptions options,
    RunReport report,
    Observer observer) {
  /** What the rest of the run has to say about each extract. */
  public interface Observer {
    /** For reading a file again, which is no delivery, so that nothing is expected of it. */
    Observer NONE =
        new Observer() {
          @Override
          public void beforeCommit(ExtractPlan plan, long records) {}

          @Override
          public void afterCommit() {}
        };

    /** May throw, to refuse an extract of this many records. */
    void beforeCommit(ExtractPlan plan, long records);

    void afterCommit();

    default void beforeReading() {}

    /**
     * Says that {@link #whileStoring} is to begin no load: another extract will follow, or others
     * wait for the commit.
     */
    default void forgoEarlyLoad() {}

    /** Makes the commit that stores these versions. They can be read until this returns. */
    default <T> T whileStoring(FirstVersions versions, Supplier<T> commit) {
      return commit.get();
    }
  }

  /** For work on what is stored, which takes no options and answers to no expectation. */
  public static Collector forMending(
      Route route, Warehouse warehouse, Project project, RunReport report) {
    return new Collector(
        route, warehouse, project.dataFolder(), CollectOptions.NONE, report, Observer.NONE);
  }

  /** Begins an extract. Close it, committed or not. */
  public Extract begin(ExtractPlan plan) {
    observer.beforeReading();
    return warehouse.ask(
        session -> {
          Map<Mark, String> marks =
              new MarkStore(session, route.name())
                  .getAll(List.of(Mark.EXPECTED_FIELDS, Mark.ERASURE_SALT));
          return new Extract(
              this,
              plan,
              ExpectedFields.read(session, route, marks.get(Mark.EXPECTED_FIELDS)),
              ErasedKeys.read(session, route, marks.get(Mark.ERASURE_SALT)));
        });
  }

  /** What an earlier extract committed through {@link ExtractMarks#put}. */
  public @Nullable String recall(Mark mark) {
    return warehouse.ask(session -> new MarkStore(session, route.name()).get(mark));
  }

  public @Nullable Cursor watermark() {
    return watermark(Mark.WATERMARK);
  }

  /** A watermark beside the route's own, which {@link ExtractMarks#setWatermark} has stored. */
  public @Nullable Cursor watermark(Mark mark) {
    return warehouse.ask(
        session -> new Watermark(new MarkStore(session, route.name()), mark).current());
  }

  /** Why deltas will not do until all of the source has been read, or null if they will. */
  public @Nullable String reasonToReadEverything() {
    return recall(Mark.READ_EVERYTHING);
  }

  public FileStore files() {
    return new FileStore(warehouse, route.name());
  }
}
