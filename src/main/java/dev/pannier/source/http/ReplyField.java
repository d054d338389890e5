package dev.pannier.source.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.format.json.DataSelector;
import dev.pannier.format.json.EnvelopeFields;
import dev.pannier.io.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A header of a reply, or a field beside its records, that may be about paging.
 *
 * @param place what messages call it
 * @param name its own name as lower-case letters, without a vendor's prefix
 * @param usual whether it stands where paging usually does, and so is hardly about another list
 */
record ReplyField(String place, String name, JsonNode value, boolean usual) {
  private static final Pattern NOT_A_LETTER = Pattern.compile("[^a-z]");
  private static final Pattern TOTAL =
      Pattern.compile(
          "(odata)?count|(total|num|nb|number(of)?)(results?|records?|items?|elements|entries|rows?"
              + "|hits|found|matche[sd]|objects|docs|documents)(count)?|total(count|size)?"
              + "|(results?|records?|items?|rows?)(count|total)");
  private static final Pattern PAGES =
      Pattern.compile("(total|num|nb|numberof)?pages|(total)?pages?count|(last|max|total)page");

  /** As in `hydra:next` or `@iot.nextLink`. OData's stays, as its count is never of one page. */
  private static final Pattern NAMESPACE = Pattern.compile("^(\\w+:|@(?!odata\\.).*\\.)");

  private static final Pattern UNRELATED =
      Pattern.compile(
          ".*(ratelimit|quota|throttl).*|usage|cost|shards|facets?|facetcounts|aggregations|request"
              + "|params|parameters|filters?");
  private static final Pattern PAGING =
      Pattern.compile(
          "(response)?meta(data)?|pag(e|es|er|ing|ination)(info|data|details)?|info|additionaldata"
              + "|links|response|results?|data|hits");

  /** About paging only where paging stands. Of an order or a booking they say something else. */
  private static final Pattern ALSO_OF_RECORDS =
      Pattern.compile(
          "(is|was)?(complete|incomplete|finished|final|partial|additional|exhausted)|marker|bookmark"
              + "|locator|continue");

  private static final Pattern HEADER_PREFIX =
      Pattern.compile(
          "^(.*?-(?=total-|next-|has-|continuation)|(x-)?((ms|wp|amz|api|sforce|pagination|paging)-)*)");

  static List<ReplyField> of(HttpReply reply, Envelope envelope, DataSelector selector) {
    List<ReplyField> fields = new ArrayList<>();
    JsonNode document = envelope.document();
    // A record without a list has no pages, and its totals count something else.
    if (!selector.isWholeDocument() || document.valueStream().anyMatch(JsonNode::isArray)) {
      addFields("", document, true, selector.path() + ".", fields);
    }
    if (selector.isWholeDocument() || EnvelopeFields.hasRecordId(document)) {
      fields.removeIf(ReplyField::isTotal);
    }
    reply.forEachHeader((name, value) -> addHeader(name, value.strip(), fields));
    return fields;
  }

  private static void addFields(
      String path, JsonNode object, boolean usual, String selector, List<ReplyField> into) {
    boolean aboutList = usual && !EnvelopeFields.hasRecordId(object);
    object.forEachEntry(
        (written, value) -> {
          String name = letters(NAMESPACE.matcher(written).replaceFirst(""));
          if (!aboutList && ALSO_OF_RECORDS.matcher(name).matches()) {
            return;
          }
          String place = "field '" + path + written + "'";
          into.add(new ReplyField(place, name, value, usual));
          if (name.matches(".*links?") && value.valueStream().anyMatch(ReplyField::isNextLink)) {
            into.add(new ReplyField(place, "nextlink", value, usual));
          }
          if (name.equals("total") && value.has("value")) {
            into.add(new ReplyField(place, name, value.get("value"), usual));
          }
          String inner = path + written + ".";
          boolean holdsRecords = selector.startsWith(inner);
          if (value.isObject() && (holdsRecords || !UNRELATED.matcher(name).matches())) {
            boolean stillUsual = holdsRecords || (usual && PAGING.matcher(name).matches());
            addFields(inner, value, stillUsual, selector, into);
          }
        });
  }

  private static boolean isNextLink(JsonNode link) {
    return Stream.of("rel", "relation").anyMatch(key -> link.path(key).asText().equals("next"));
  }

  private static void addHeader(String written, String value, List<ReplyField> into) {
    String lowerCase = written.toLowerCase(Locale.ROOT);
    String name = nameOfHeader(lowerCase);
    String place = "header " + lowerCase;
    if (name.equals("contentrange")) {
      // A range of bytes counts no records.
      String total = value.startsWith("bytes") ? "" : value.replaceFirst("^[^/]*/?", "");
      into.add(new ReplyField(place, "total", TextNode.valueOf(total), true));
    } else if (name.equals("pagination")) {
      try {
        addFields(written + ".", Json.MAPPER.readTree(value), true, "", into);
      } catch (JsonProcessingException e) {
        // Only as JSON does this header have a usual form.
      }
    } else if (!UNRELATED.matcher(letters(written)).matches()) {
      into.add(new ReplyField(place, name, TextNode.valueOf(value), true));
    }
  }

  static String nameOfHeader(String lowerCase) {
    return letters(HEADER_PREFIX.matcher(lowerCase).replaceFirst(""));
  }

  static String letters(String name) {
    return NOT_A_LETTER.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
  }

  /** Whether it counts records: as a rule all of them, though some APIs count only the page. */
  boolean isTotal() {
    return TOTAL.matcher(name).matches() && count() >= 0;
  }

  boolean countsPages() {
    return PAGES.matcher(name).matches();
  }

  /** Its value as a whole number; otherwise -1. */
  long count() {
    return Envelope.count(value);
  }
}
