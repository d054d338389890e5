package dev.pannier.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Puts things after what they depend on, and otherwise keeps their order. */
final class Dependencies {
  private Dependencies() {}

  /**
   * Sorts by depth-first search.
   *
   * @param onCycle told the members of a cycle, first to first; if it returns, that link is skipped
   */
  static List<String> order(
      Collection<String> names,
      Function<String, List<String>> needs,
      Consumer<List<String>> onCycle) {
    Set<String> ordered = new LinkedHashSet<>();
    names.forEach(name -> visit(name, needs, onCycle, new ArrayList<>(), ordered));
    return List.copyOf(ordered);
  }

  private static void visit(
      String name,
      Function<String, List<String>> needs,
      Consumer<List<String>> onCycle,
      List<String> trail,
      Set<String> ordered) {
    int earlier = trail.indexOf(name);
    trail.add(name);
    if (earlier >= 0) {
      onCycle.accept(List.copyOf(trail.subList(earlier, trail.size())));
    } else if (!ordered.contains(name)) {
      needs.apply(name).forEach(needed -> visit(needed, needs, onCycle, trail, ordered));
      ordered.add(name);
    }
    trail.remove(trail.size() - 1);
  }

  static boolean reaches(String from, String to, Function<String, List<String>> needs) {
    return order(List.of(from), needs, cycle -> {}).contains(to);
  }
}
