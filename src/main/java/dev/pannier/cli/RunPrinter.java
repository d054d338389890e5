package dev.pannier.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import dev.pannier.state.LoggedRun;
import dev.pannier.status.RunResult;
import dev.pannier.values.Durations;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Prints what runs did. */
final class RunPrinter {
  private RunPrinter() {}

  /** Returns the exit code. */
  static int print(PrintWriter out, List<RunResult> results, boolean json) {
    if (json) {
      out.println(asJson(results).toPrettyString());
    } else {
      List<String> headings = new ArrayList<>(List.of("route", "status"));
      headings.addAll(LoggedRun.COUNTS);
      headings.addAll(List.of("waiting", "dead", "time"));
      TextTable table = new TextTable(out, headings);
      for (RunResult result : results) {
        LoggedRun run = result.logged();
        List<Object> cells = new ArrayList<>(List.of(run.route(), run.status().written()));
        LoggedRun.COUNTS.forEach(name -> cells.add(run.count(name)));
        cells.addAll(List.of(result.waiting(), result.dead(), Durations.format(run.took())));
        table.add(cells.toArray());
      }
      table.print();
    }
    out.flush();
    return ExitCode.of(results);
  }

  static ArrayNode asJson(List<RunResult> results) {
    ArrayNode all = Json.array();
    for (RunResult result : results) {
      ObjectNode one =
          all.addObject()
              .put("route", result.route())
              .put("run_id", result.runId() == 0 ? null : result.runId())
              .put("status", result.status().written());
      LoggedRun.COUNTS.forEach(name -> one.put(name, result.logged().count(name)));
      one.put("waiting", result.waiting())
          .put("dead", result.dead())
          .put("millis", result.logged().took().toMillis());
      result.warnings().forEach(one.putArray("warnings")::add);
      result.errors().forEach(one.putArray("errors")::add);
    }
    return all;
  }
}
