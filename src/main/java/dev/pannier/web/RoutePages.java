package dev.pannier.web;

import static java.util.stream.Collectors.joining;

import dev.pannier.config.Route;
import dev.pannier.io.Times;
import dev.pannier.serve.Service;
import dev.pannier.serve.Timetable;
import dev.pannier.state.LoggedRun;
import dev.pannier.state.RunStatus;
import dev.pannier.status.Overview;
import dev.pannier.status.RouteHealth;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The pages of all routes, and of one. */
record RoutePages(Service service) {
  private static final int LATEST_RUNS = 8;

  Html all(Overview.Snapshot snapshot) {
    List<RouteHealth> routes = snapshot.routes();
    long healthy = routes.stream().filter(route -> health(route).equals("ok")).count();
    long failing = snapshot.failing();
    long late = routes.stream().filter(route -> !route.misses(Times.now()).isEmpty()).count();
    long waiting = routes.stream().mapToLong(route -> route.queue().waiting()).sum();
    long dead = routes.stream().mapToLong(route -> route.queue().dead()).sum();
    List<LoggedRun> latest =
        routes.stream()
            .flatMap(route -> route.runs().stream())
            .sorted(Comparator.comparing(LoggedRun::id).reversed())
            .limit(LATEST_RUNS)
            .toList();
    return Html.of(
        "%s<div class=\"tiles\">%s%s%s%s%s</div><h2>Routes</h2>%s<h2>Latest runs</h2>%s",
        Parts.banner(snapshot.trouble()),
        Parts.tile("routes healthy", healthy + " of " + routes.size(), ""),
        Parts.tile("failing", failing, failing > 0 ? "failed" : ""),
        Parts.tile("late", late, late > 0 ? "warning" : ""),
        Parts.tile("records waiting", Parts.count(waiting), ""),
        Parts.tile("dead letters", Parts.count(dead), dead > 0 ? "warning" : ""),
        Parts.table(
            "Route|Health|Records per run|Last extract|Last change|Next"
                + " run|#Pending|#Waiting|#Dead|",
            Html.each(routes, this::row)),
        Parts.runs(latest));
  }

  private Html row(RouteHealth route) {
    String name = route.route().name();
    Html problems = problems(route);
    return Html.of(
        "<tr><td>%s<small>%s</small></td><td>%s</td><td>%s</td><td>%s</td><td>%s</td><td>%s</td>%s%s%s<td"
            + " class=\"number\">%s</td></tr>%s",
        Parts.routeLink(name),
        Timetable.of(route.route()).describe(),
        Parts.badge(health(route)),
        Chart.small(route.runs()),
        Parts.time(route.news().arrivedAt()),
        Parts.time(route.news().changedAt()),
        next(route),
        Parts.numberCell(route.pending()),
        queued(name, route.queue().waiting()),
        queued(name, route.queue().dead()),
        runNow(route),
        problems.equals(Html.NONE)
            ? Html.NONE
            : Html.of("<tr class=\"note\"><td colspan=\"10\">%s</td></tr>", problems));
  }

  Html one(Overview.Snapshot snapshot, Route wanted) {
    RouteHealth route =
        snapshot.routes().stream()
            .filter(each -> each.route().name().equals(wanted.name()))
            .findFirst()
            .orElse(null);
    if (route == null) {
      return Parts.banner(snapshot.trouble());
    }
    long dead = route.queue().dead();

    return Html.of(
        """
        %s<div class="title"><h1>%s</h1>%s%s</div><p class="dim">Runs %s. Loads %s.%s</p>%s
        <div class="tiles">%s%s%s%s%s</div>%s<h2>Runs</h2>%s\
        """,
        Parts.banner(snapshot.trouble()),
        wanted.name(),
        Parts.badge(health(route)),
        runNow(route),
        Timetable.of(wanted).describe(),
        wanted.targets().stream()
            .map(target -> target.name() + " (" + target.strategy().written() + ")")
            .collect(joining(", ")),
        route.watermark() == null ? "" : " The watermark is " + route.watermark() + ".",
        problems(route),
        Parts.tile("last extract", Parts.time(route.news().arrivedAt()), ""),
        Parts.tile("last change", Parts.time(route.news().changedAt()), ""),
        Parts.tile("pending", Parts.count(route.pending()), ""),
        Parts.tile("waiting", queueLink(wanted.name(), route.queue().waiting()), ""),
        Parts.tile("dead letters", queueLink(wanted.name(), dead), dead > 0 ? "warning" : ""),
        Chart.rowsAndDuration(route.runs()),
        Parts.runs(route.runs()));
  }

  private static String health(RouteHealth route) {
    if (route.failure().isPresent()) {
      return "failed";
    }
    if (!route.misses(Times.now()).isEmpty()) {
      return "late";
    }
    if (route.queue().dead() > 0 || warned(route).isPresent()) {
      return "warning";
    }
    return route.runs().isEmpty() ? "new" : "ok";
  }

  /** The last run, if it ended with a warning that is not being shown as a miss anyway. */
  private static Optional<LoggedRun> warned(RouteHealth route) {
    return route
        .lastFinished()
        .filter(run -> run.status() == RunStatus.WARNING && route.misses(Times.now()).isEmpty());
  }

  private static Html problems(RouteHealth route) {
    return Html.of(
        "%s%s",
        route.failure().or(() -> warned(route)).map(RoutePages::problem).orElse(Html.NONE),
        Html.each(
            route.misses(Times.now()),
            miss -> Html.of("<p class=\"problem warning\">%s</p>", miss.problem())));
  }

  private static Html problem(LoggedRun run) {
    return Html.of(
        "<p class=\"problem %s\"><a href=\"/run?id=%s\">#%s</a> %s</p>",
        run.status().written(), run.id(), run.id(), run.error());
  }

  private Html next(RouteHealth route) {
    if (service.isBusy(route.route())
        || route.lastRun().filter(run -> run.status() == RunStatus.RUNNING).isPresent()) {
      return Parts.badge("running");
    }
    return route
        .dueAt()
        .map(due -> due.isAfter(Instant.now()) ? Parts.time(due) : Html.of("due"))
        .orElse(Html.of("<span class=\"dim\">–</span>"));
  }

  private static Html runNow(RouteHealth route) {
    return Parts.button(Parts.address("/run", route.route().name()), "Run now");
  }

  private static Html queued(String route, long count) {
    return count == 0
        ? Parts.numberCell(0)
        : Html.of("<td class=\"number\">%s</td>", queueLink(route, count));
  }

  private static Html queueLink(String route, long count) {
    return Html.of("<a href=\"%s\">%s</a>", Parts.address("/queue", route), Parts.count(count));
  }
}
