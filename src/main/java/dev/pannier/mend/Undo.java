package dev.pannier.mend;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.collect.Collector;
import dev.pannier.collect.Format1Identities;
import dev.pannier.collect.HistoryRewrite;
import dev.pannier.collect.KeylessSpellings;
import dev.pannier.collect.RedactionChange;
import dev.pannier.collect.Rereader;
import dev.pannier.collect.SourceRewind;
import dev.pannier.config.FileConfig;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.error.Failure;
import dev.pannier.error.Plural;
import dev.pannier.error.Suggestions;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Json;
import dev.pannier.record.RunReport;
import dev.pannier.source.file.ArchivedFiles;
import dev.pannier.state.Coverage;
import dev.pannier.state.ExtractHistory;
import dev.pannier.state.FileStore;
import dev.pannier.state.MarkerStore;
import dev.pannier.state.RouteStore;
import dev.pannier.state.StoredExtract;
import dev.pannier.state.UndoneStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a route's extracts back: those of a file, of a run, or of a file within a run. */
public record Undo(Project project, Route route, @Nullable String file, @Nullable Long run)
    implements Operation {
  private static final int LISTED = 10;

  @Override
  public String command() {
    return "undo" + (file == null ? "" : " --file " + file) + (run == null ? "" : " --run " + run);
  }

  @Override
  public List<String> routes() {
    return withDetails(route).map(Route::name).toList();
  }

  /** A route, and after it those that fetch details for its records, directly or not. */
  private Stream<Route> withDetails(Route parent) {
    return Stream.concat(
        Stream.of(parent),
        project.routes().stream()
            .filter(
                other ->
                    other.config().parent() != null
                        && other.config().parent().route().equals(parent.name()))
            .flatMap(this::withDetails));
  }

  @Override
  public boolean removes() {
    return true;
  }

  @Override
  public Summary plan(Warehouse warehouse) {
    return summary(chosen(warehouse), false);
  }

  private List<StoredExtract> chosen(Warehouse warehouse) {
    if (file == null && run == null) {
      throw new UsageFailure(
          "say what to take back, with --file NAME or --run N. pannier explain says which of each"
              + " brought a version.");
    }
    List<StoredExtract> chosen;
    try (Session session = warehouse.open()) {
      ExtractHistory history = new ExtractHistory(session, route);
      chosen =
          file == null
              ? history.ofRun(requireNonNull(run))
              : history.named(file).stream()
                  .filter(extract -> run == null || extract.runId() == run)
                  .toList();
      if (!chosen.isEmpty()) {
        refusing(() -> KeylessSpellings.requireAlike(history, chosen.get(0).id(), null));
      } else if (new UndoneStore(session, route.name()).has(file, run)) {
        return chosen;
      }
    }
    if (chosen.isEmpty()) {
      throw notFound(warehouse);
    }
    if (run == null) {
      requireOneDelivery(chosen);
    }
    return chosen;
  }

  private static void refusing(Runnable check) {
    try {
      check.run();
    } catch (WarehouseFailure e) {
      throw e;
    } catch (Failure e) {
      throw new UsageFailure(String.valueOf(e.getMessage()));
    }
  }

  private UsageFailure notFound(Warehouse warehouse) {
    if (file == null) {
      return new UsageFailure(
          "run %d stored no extract of the route %s. pannier explain says which run brought a version."
              .formatted(run, route.name()));
    }
    if (!(route.config().source() instanceof FileConfig)) {
      return new UsageFailure(
          "the route %s reads no files. Name one of its runs with --run N; pannier explain says which brought a version."
              .formatted(route.name()));
    }
    List<String> names =
        new FileStore(warehouse, route.name())
            .newest(1000).stream().map(FileStore.Loaded::name).distinct().toList();
    return new UsageFailure(
        "the route %s has loaded no file called %s%s. %sGive the name that it was delivered under, as its path from dir."
            .formatted(
                route.name(),
                file,
                run == null ? "" : " in run " + run,
                Suggestions.likely(file, names)
                    .filter(name -> !name.equals(file))
                    .map(name -> "Did you mean " + name + "? ")
                    .orElse("")));
  }

  /** A file that grew was read several times, and one that was skipped is the same file too. */
  private void requireOneDelivery(List<StoredExtract> named) {
    List<StoredExtract> read =
        named.stream().filter(extract -> extract.coverage() != Coverage.REPEAT).toList();
    if (read.stream().map(StoredExtract::arrivedAt).distinct().count() > 1) {
      throw new UsageFailure(
          "the route %s has loaded %d files called %s, the latest in these runs: %s. Add --run N to say which."
              .formatted(
                  route.name(),
                  read.size(),
                  file,
                  read.stream()
                      .skip(Math.max(0, read.size() - LISTED))
                      .map(
                          extract ->
                              extract.runId()
                                  + " ("
                                  + extract.datedAt().truncatedTo(ChronoUnit.SECONDS)
                                  + ")")
                      .collect(Collectors.joining(", "))));
    }
  }

  @Override
  public Summary apply(Warehouse warehouse, Function<String, RunReport> reports) {
    List<StoredExtract> chosen = chosen(warehouse);
    Summary summary = summary(chosen, true);
    if (chosen.isEmpty()) {
      return summary;
    }
    Function<Route, Collector> collectors =
        each -> Collector.forMending(each, warehouse, project, reports.apply(each.name()));
    Collector collector = collectors.apply(route);
    List<FileStore.Loaded> files =
        chosen.stream()
            .filter(StoredExtract::isFile)
            .flatMap(extract -> collector.files().ofExtract(extract.id()).stream())
            .toList();
    List<String> lines = new ArrayList<>(summary.lines());
    try (ArchivedFiles archive = ArchivedFiles.open(project, collector);
        Session session = warehouse.open()) {
      // A file that is read again must get the keys and hashes that are stored.
      new RedactionChange(session, route).follow(project.folder(), false);
      new Format1Identities(session, route).prepare();
      lines.addAll(
          session.transactionResult(
              () -> {
                List<String> more = new ArrayList<>();
                warnOfCopies(collector, session, files);
                long lastSeq = new RouteStore(session, route).position().lastSeq();
                new SourceRewind(session, route).before(chosen).ifPresent(more::add);
                new HistoryRewrite(collector, session, archive == null ? Rereader.NONE : archive)
                    .takeBack(chosen);
                new MarkerStore(session, route.name())
                    .forget(
                        new UndoneStore(session, route.name())
                            .undoneBy(collector.report().runId()));
                new DetailsUndo(session, project, chosen.get(0).startedAt(), collectors)
                    .takeBack(route, lastSeq, more);
                // Before the commit, so that a kill never leaves in the archive a file that the
                // warehouse does not know.
                for (FileStore.Loaded loaded :
                    archive == null ? List.<FileStore.Loaded>of() : files) {
                  requireNonNull(archive)
                      .moveToUndone(loaded)
                      .ifPresent(place -> more.add(loaded.name() + " is now " + place + "."));
                }
                return more;
              }));
    }
    return new Summary(lines, summary.facts());
  }

  private void warnOfCopies(Collector collector, Session session, List<FileStore.Loaded> undone) {
    Set<Long> ids = undone.stream().map(FileStore.Loaded::extractId).collect(Collectors.toSet());
    Set<String> hashes =
        undone.stream()
            .filter(loaded -> loaded.records() > 0)
            .map(FileStore.Loaded::sha256)
            .collect(Collectors.toSet());
    if (hashes.isEmpty()) {
      return;
    }
    new ExtractHistory(session, route)
        .from(undone.get(0).extractId()).stream()
            .filter(extract -> extract.coverage() == Coverage.REPEAT && !ids.contains(extract.id()))
            .flatMap(extract -> collector.files().ofExtract(extract.id()).stream())
            .filter(skipped -> hashes.contains(skipped.sha256()))
            .forEach(
                skipped ->
                    collector
                        .report()
                        .warn(
                            skipped.name()
                                + " was skipped as a copy of what is now taken back. If it is"
                                + " right, deliver it again."));
  }

  private Summary summary(List<StoredExtract> chosen, boolean done) {
    ObjectNode facts = Json.object().put("route", route.name());
    ArrayNode extracts = facts.putArray("extracts");
    chosen.forEach(
        extract ->
            extracts
                .addObject()
                .put("name", extract.name())
                .put("run_id", extract.runId())
                .put("dated_at", extract.datedAt().toString())
                .put("changed", extract.counts().changed())
                .put("deleted", extract.counts().deleted()));
    if (chosen.isEmpty()) {
      return new Summary(
          List.of("That has been taken back already, so the targets are only brought up to date."),
          facts);
    }
    List<String> lines = new ArrayList<>();
    chosen.stream()
        .limit(LISTED)
        .forEach(
            extract ->
                lines.add(
                    String.format(
                        Locale.ROOT,
                        "%s %s of run %d, dated %s: %s and %s.",
                        done ? "Took back" : "Would take back",
                        extract.name(),
                        extract.runId(),
                        extract.datedAt().truncatedTo(ChronoUnit.SECONDS),
                        Plural.count(extract.counts().changed(), "version"),
                        Plural.count(extract.counts().deleted(), "deletion"))));
    if (chosen.size() > LISTED) {
      lines.add("And " + Plural.count(chosen.size() - LISTED, "more extract") + " of that run.");
    }
    if (!done) {
      lines.add(
          "Later extracts stay. These targets would be refilled, with those that look them up: "
              + route.targets().stream().map(Target::name).collect(Collectors.joining(", "))
              + ".");
      if (routes().size() > 1) {
        lines.add(
            "Details that were fetched only because of it would go too, in "
                + String.join(", ", routes().subList(1, routes().size()))
                + ".");
      }
    }
    return new Summary(lines, facts);
  }
}
