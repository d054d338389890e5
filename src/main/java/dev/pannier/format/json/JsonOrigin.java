package dev.pannier.format.json;

import java.util.function.Predicate;

/** Where a JSON document comes from, which decides what an object without a selector can be. */
sealed interface JsonOrigin {
  /**
   * The object may be one record, or an envelope.
   *
   * @param known whether the records of the route's earlier files had a field
   */
  record File(Predicate<String> known) implements JsonOrigin {}

  /**
   * The object is an envelope. A request for details often brings their parent around them, and an
   * error may have an `id` too, so a key proves nothing.
   */
  record Reply() implements JsonOrigin {}
}
