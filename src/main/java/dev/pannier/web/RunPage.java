package dev.pannier.web;

import dev.pannier.error.UsageFailure;
import dev.pannier.record.RunReport;
import dev.pannier.state.LoggedRun;
import dev.pannier.state.RunStore;
import dev.pannier.state.StepStore;
import dev.pannier.values.Durations;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** One run, step by step. */
final class RunPage {
  private static final int STEPS_SHOWN = 1000;

  private RunPage() {}

  static Html of(Warehouse warehouse, long id) {
    try (Session session = warehouse.open()) {
      LoggedRun run =
          new RunStore(session)
              .withId(id)
              .orElseThrow(() -> new UsageFailure("the run log has no run " + id + "."));
      List<RunReport.Step> steps = new StepStore(session).first(id, STEPS_SHOWN);
      return Html.of(
          """
          <div class="title"><h1>Run #%s of %s</h1>%s</div><p class="dim">Began at %s.</p>%s
          <div class="tiles">%s%s</div><h2>Steps</h2>%s%s\
          """,
          id,
          Parts.routeLink(run.route()),
          Parts.badge(run.status().written()),
          run.startedAt().truncatedTo(ChronoUnit.SECONDS),
          run.error() == null
              ? Html.NONE
              : Html.of("<p class=\"problem %s\">%s</p>", run.status().written(), run.error()),
          Parts.tile("took", run.finishedAt() == null ? "–" : Durations.format(run.took()), ""),
          Html.each(LoggedRun.COUNTS, name -> Parts.tile(name, Parts.count(run.count(name)), "")),
          Parts.table("Step|Target|#Rows|#Took", Html.each(steps, RunPage::row)),
          steps.size() < STEPS_SHOWN
              ? Html.NONE
              : Html.of("<p class=\"dim\">The table pannier.steps has the rest.</p>"));
    }
  }

  private static Html row(RunReport.Step step) {
    return Html.of(
        "<tr><td class=\"wide\">%s</td><td>%s</td>%s<td class=\"number\">%s</td></tr>",
        step.statement() == null
            ? step.step()
            : Html.of(
                "<details><summary>%s</summary><pre>%s</pre></details>",
                step.step(), step.statement()),
        step.target(),
        Parts.numberCell(step.affected()),
        Durations.format(Duration.ofMillis(step.millis())));
  }
}
