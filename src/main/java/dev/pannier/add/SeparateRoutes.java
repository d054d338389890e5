package dev.pannier.add;

import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Gathers a route for each table of a folder or a zip, and notes the tables that get none. */
final class SeparateRoutes {
  private final Drafting drafting;
  private final RouteNames names;
  private final List<Draft> drafts = new ArrayList<>();
  private boolean anyHasRoute;

  SeparateRoutes(Drafting drafting) {
    this.drafting = drafting;
    this.names = new RouteNames(drafting.project());
  }

  /**
   * @param example a file of the table
   * @param drafter is given the route's name
   */
  void add(String example, String name, Function<String, Draft> drafter) {
    if (drafting.project().hasRoute(name)) {
      anyHasRoute = true;
      drafting.leaveOut(
          example,
          "there is a route %s. For another, add this table alone, with --name.".formatted(name));
      return;
    }
    try {
      drafts.add(drafter.apply(names.takeFree(name, name)));
    } catch (UsageFailure wrongOption) {
      throw wrongOption;
    } catch (Failure unreadable) {
      drafting.leaveOut(example, Failure.describe(unreadable));
    }
  }

  /** Fails if no table could be read. */
  List<Draft> drafts() {
    if (drafts.isEmpty() && !anyHasRoute) {
      throw new Failure("no table can be read.\n" + String.join("\n", drafting.notes()));
    }
    return drafts;
  }
}
