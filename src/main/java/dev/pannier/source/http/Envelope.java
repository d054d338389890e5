package dev.pannier.source.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.error.Failure;
import dev.pannier.format.json.DataSelector;
import dev.pannier.format.json.EnvelopeFields;
import dev.pannier.format.json.JsonRecords;
import dev.pannier.io.Json;
import java.util.function.Consumer;
import org.apache.hc.core5.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * What a reply holds besides its records: paging, and sometimes an error.
 *
 * @param listed how many elements its list had, which is what offsets and totals count
 * @param cutShort the field that says so of a list within one of those elements
 */
record Envelope(JsonNode document, long listed, @Nullable String cutShort) {
  static final Envelope EMPTY = new Envelope(Json.object(), 0, null);

  /** Hands over a reply's records, and refuses it if the rest reports an error. */
  static Envelope read(
      HttpReply reply, String name, DataSelector selector, Consumer<JsonNode> records) {
    if (reply.hasNoContent()) {
      return EMPTY;
    }
    JsonRecords.Rest rest = reply.elements(name, selector, records);
    if (!selector.isWholeDocument() || !selector.findsKeyIn(rest.envelope())) {
      refuseError(rest.envelope(), name, selector.path());
      EnvelopeFields.lossIn(rest.envelope(), rest.listed() == 0)
          .ifPresent(field -> refuse(name, field));
    }
    if (reply.status() == HttpStatus.SC_ACCEPTED && rest.listed() == 0) {
      throw new Failure(
          name + ": HTTP 202 without records, so the result is not ready yet. Run again later.");
    }
    return new Envelope(rest.envelope(), rest.listed(), rest.cutShort());
  }

  void refuseCutShortList(String name) {
    if (cutShort != null) {
      throw new Failure(
          "%s: a list at data_selector holds only some of its elements, as %s beside it says. Fetch all of them in a route of their own, with parent."
              .formatted(name, cutShort));
    }
  }

  /** The value at a dotted path, in which a field's own name may have dots; or a missing node. */
  JsonNode at(String path) {
    return at(document, path);
  }

  private static JsonNode at(JsonNode node, String path) {
    JsonNode found = child(node, path);
    for (int dot = path.indexOf('.');
        dot >= 0 && found.isMissingNode();
        dot = path.indexOf('.', dot + 1)) {
      found = at(child(node, path.substring(0, dot)), path.substring(dot + 1));
    }
    return found;
  }

  private static JsonNode child(JsonNode node, String name) {
    return node.isArray() && name.matches("\\d{1,9}")
        ? node.path(Integer.parseInt(name))
        : node.path(name);
  }

  /** Refuses a reply that reports an error under a status of success. */
  static void refuseError(JsonNode document, String name, @Nullable String selector) {
    EnvelopeFields.errorIn(document, selector).ifPresent(field -> refuse(name, field));
  }

  private static void refuse(String name, String field) {
    throw new Failure(
        "%s: the reply has a status of success, but reports an error in its field '%s'. Check url, params and auth."
            .formatted(name, field));
  }

  /** A whole number, also where it is written as text; otherwise -1. */
  static long count(JsonNode value) {
    return value.asText().matches("\\d{1,18}") ? Long.parseLong(value.asText()) : -1;
  }
}
