package dev.pannier.load.plan;

import dev.pannier.config.Project;
import dev.pannier.io.Times;
import dev.pannier.record.RunReport;
import dev.pannier.record.TableName;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every step of one target's load works with. Its statements are steps of the run log.
 *
 * @param stageTable names the temporary table of the staged rows, and begins the names of others
 */
public record LoadContext(
    Project project,
    Warehouse warehouse,
    Session session,
    RunReport report,
    LoadPlan plan,
    String stageTable) {
  public LoadContext reportingTo(RunReport other) {
    return new LoadContext(project, warehouse, session, other, plan, stageTable);
  }

  public boolean isPublished() {
    return project.settings().publishes(plan.target().name());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  public long run(String step, String template, Object... parts) {
    return session.step(report, step, plan.target().name(), template.formatted(parts));
  }

  public void runAll(String step, List<String> statements) {
    statements.forEach(sql -> run(step, "%s", sql));
  }

  /** Logs work that was not one statement. */
  public void log(String step, long rows, long startNanos, @Nullable String sql) {
    report.step(
        new RunReport.Step(step, plan.target().name(), rows, Times.millisSince(startNanos), sql));
  }

  public void index(TableName table, List<Column> columns) {
    runAll("index", session.dialect().index(table, columns, false));
  }

  /** Makes a temporary table from a query. */
  public void create(String step, String table, String query) {
    TableName name = session.dropTemporary(table);
    if (run(step, "create temporary table %s as\n%s", table, query) > 100) {
      session.analyze(name);
    }
  }
}
