package dev.pannier.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.error.Plural;
import dev.pannier.io.Json;
import dev.pannier.state.LoggedRun;
import dev.pannier.state.RunStatus;
import dev.pannier.status.RunResult;
import dev.pannier.values.Durations;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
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
      LoggedRun.COUNTS.forEach(name -> headings.add(LoggedRun.headingOf(name)));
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

  /**
   * Says how each route's tables stand after loads that collected nothing, and so have no counts.
   */
  static void printLoads(PrintWriter out, List<RunResult> loads) {
    loads.stream()
        .collect(groupingBy(RunResult::route, LinkedHashMap::new, toList()))
        .forEach((route, runs) -> out.println(standing(route, runs)));
  }

  private static String standing(String route, List<RunResult> runs) {
    if (runs.stream().anyMatch(run -> run.status() == RunStatus.FAILED)) {
      return "The tables of %s are not up to date everywhere. Mend what the error names, and run pannier run %1$s."
          .formatted(route);
    }
    RunResult last = runs.get(runs.size() - 1);
    long queued = last.waiting() + last.dead();
    return "The tables of %s are up to date%s."
        .formatted(
            route,
            queued == 0 ? "" : ", but for " + Plural.count(queued, "record") + " in the queue");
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
