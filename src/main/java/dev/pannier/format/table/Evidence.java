package dev.pannier.format.table;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The choices that a table's columns show on one point of spelling, such as the decimal mark. */
record Evidence<E>(Set<E> choices, E unknown) {
  static <E> Evidence<E> of(Stream<E> shown, E unknown) {
    return new Evidence<>(
        shown.filter(choice -> !choice.equals(unknown)).collect(Collectors.toSet()), unknown);
  }

  /** The one choice that they agree on, if there is one. */
  E agreed() {
    return choices.size() == 1 ? choices.iterator().next() : unknown;
  }

  boolean isMixed() {
    return choices.size() > 1;
  }

  @SafeVarargs
  static <E> E firstKnown(E unknown, E... choices) {
    for (E choice : choices) {
      if (!choice.equals(unknown)) {
        return choice;
      }
    }
    return unknown;
  }
}
