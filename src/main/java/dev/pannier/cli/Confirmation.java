package dev.pannier.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Json;
import dev.pannier.mend.Summary;
import java.io.Console;
import picocli.CommandLine.Option;

/** The question that comes before anything is removed. */
final class Confirmation {
  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before removing anything.")
  private boolean yes;

  boolean isGiven() {
    return yes;
  }

  /** Shows what would be done, and returns only if a person agrees to it. */
  void require(Pannier pannier, Summary plan, boolean json) {
    if (yes) {
      return;
    }
    Console console = pannier.terminal().console();
    if (console == null) {
      pannier
          .out()
          .println(json ? asJson(plan, false).toPrettyString() : String.join("\n", plan.lines()));
      pannier.out().flush();
      throw new UsageFailure(
          "nothing was changed, as there is no terminal on which to ask. Add --yes to go ahead.");
    }
    String answer = console.readLine("%s%nGo ahead? [y/N] ", String.join("\n", plan.lines()));
    if (answer == null || !answer.strip().matches("(?i)y|yes")) {
      throw new UsageFailure("nothing was changed.");
    }
  }

  static ObjectNode asJson(Summary summary, boolean done) {
    ObjectNode json = Json.object().put("done", done);
    json.setAll(summary.facts());
    summary.lines().forEach(json.putArray("summary")::add);
    return json;
  }
}
