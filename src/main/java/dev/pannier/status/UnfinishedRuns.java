package dev.pannier.status;

import dev.pannier.alert.Condition;
import dev.pannier.alert.Finding;
import dev.pannier.io.Times;
import dev.pannier.state.Half;
import dev.pannier.warehouse.Session;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Counts, for each half of a route, the runs in a row that began and did not end. A process that is
 * killed can announce nothing, so the next run does.
 */
record UnfinishedRuns(Session session, String route) {
  /** One is what any restart leaves. */
  private static final int ANNOUNCED_FROM = 2;

  /** Counts a run that begins, and returns the failures that those before it amount to. */
  List<Finding> begin(Set<Half> halves) {
    Map<String, Long> counts = new HashMap<>();
    session
        .list(
            "select name, value from pannier.marks where route = ? and name like 'unfinished %'",
            row -> Map.entry(row.text(1), Long.parseLong(row.text(2))), route)
        .forEach(entry -> counts.put(entry.getKey(), entry.getValue()));
    List<Finding> findings = new ArrayList<>();
    for (Half half : Half.values()) {
      long before = counts.getOrDefault(mark(half), 0L);
      if (before >= ANNOUNCED_FROM) {
        findings.add(Finding.of(Condition.of(half), problem(before), Times.now()));
      }
      if (halves.contains(half)) {
        session.execute(
            before == 0
                ? "insert into pannier.marks (value, route, name) values (?, ?, ?)"
                : "update pannier.marks set value = ? where route = ? and name = ?",
            String.valueOf(before + 1),
            route,
            mark(half));
      }
    }
    return findings;
  }

  void end(Set<Half> halves) {
    halves.forEach(
        half ->
            session.execute(
                "delete from pannier.marks where route = ? and name = ?", route, mark(half)));
  }

  private static String mark(Half half) {
    return "unfinished " + half.written();
  }

  private static String problem(long runs) {
    return runs
        + " runs in a row were cut short. Look for what ends the process: too little memory, or a"
        + " time limit.";
  }
}
