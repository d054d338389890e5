package dev.pannier.format.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.PagingFlag;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows the fields that describe a reply or an export, rather than a record. */
public final class EnvelopeFields {
  private static final Pattern RECORD_ID =
      Pattern.compile(
          "(?!(?i:_?(request|trace|correlation|error|query|search|scroll)))(id|.+(_id|Id|ID))");
  private static final Pattern ERROR = Pattern.compile("(?i)errors?|fault");
  private static final Pattern NO_ERROR = Pattern.compile("(?i)|0|200|false|null|ok|none|success");
  private static final Pattern NOTHING_TO_REPORT = Pattern.compile("(?i)0+|404|no[ _].*");
  private static final Pattern FAILED = Pattern.compile("(?i)error|fail|failed|failure");
  private static final Pattern NOT_A_LETTER = Pattern.compile("[^\\p{L}]");

  // These are for names in lower case, with letters only.
  private static final Pattern PAGING =
      Pattern.compile(
          "(odata)?(next|prev|previous)(page|records)?(url|uri|link|cursor|token|offset)?"
              + "|(current|first|last|per|total|num|nb)?pages?(size|count|number|info|token|url)?"
              + "|paging|pagination|(start|end|after|before)?cursor|continuation(token)?|offset"
              + "|startat|startindex|maxresults|itemsperpage|has(more|next|prev)[a-z]*");
  private static final Pattern COUNT =
      Pattern.compile(
          "(odata|total)?(count|size)|total|length|limit|skip|start|from|to|took"
              + "|(total|num|nb|numberof)(results?|records?|items?|elements|entries|rows?|hits|found)"
              + "(count)?|(results?|records?|items?|rows?)(count|total)");
  private static final Pattern STATUS =
      Pattern.compile(
          "ok|success|(http|response)?status(code|text|message)?|code|message|msg|detail|warnings?"
              + "|errors?(code|message|description)?|fault|(response)?meta(data)?|links?|self|href"
              + "|url|etag|kind|object|(api|schema|format)?version|schema|jsonrpc|jsonapi"
              + "|odata(context|metadata|deltalink)|(request|trace|correlation)id|timedout"
              + "|documentationurl|elapsed|copyright|license");
  private static final Pattern EXPORT_TIME =
      Pattern.compile("(generated|export(ed)?|extracted|fetched|retrieved)(at|on|date|time)?");
  private static final Pattern LIST_TYPE = Pattern.compile("(?i).*(list|collection)");
  private static final Pattern CONTENT =
      Pattern.compile("data|results?|records|rows|values?|entries|list|hits|response|payload");

  private EnvelopeFields() {}

  /** Whether a field is about paging or status. */
  static boolean includes(String name, JsonNode value) {
    String letters = letters(name);
    return marksList(name)
        || isCount(name, value)
        || STATUS.matcher(letters).matches()
        || letters.equals("timestamp")
        || (value.isBoolean() && PagingFlag.named(name) != null)
        || (letters.equals("type") && LIST_TYPE.matcher(value.asText()).matches());
  }

  /** Whether a field belongs to a page or an export, and to hardly any record. */
  static boolean marksList(String name) {
    String letters = letters(name);
    return PAGING.matcher(letters).matches() || EXPORT_TIME.matcher(letters).matches();
  }

  static boolean isCount(String name, JsonNode value) {
    return COUNT.matcher(letters(name)).matches()
        && (value.isNull() || value.asText().matches("\\d+"));
  }

  /** Whether a name says only that an envelope's content is here, as `data` does. */
  static boolean namesContent(String name) {
    return CONTENT.matcher(letters(name)).matches();
  }

  static boolean namesError(String name) {
    return ERROR.matcher(name).matches();
  }

  /** Beside an ID, a total or a status is that of a record, such as the parent of some lines. */
  public static boolean hasRecordId(JsonNode object) {
    return object.propertyStream().anyMatch(field -> RECORD_ID.matcher(field.getKey()).matches());
  }

  /** The field in which a document reports an error, other than the one that has the records. */
  public static Optional<String> errorIn(JsonNode document, @Nullable String selector) {
    Stream<String> names = document.propertyStream().map(Map.Entry::getKey);
    return names.filter(name -> reportsError(document, name, selector)).findFirst();
  }

  /**
   * The field that says that a reply's list lacks records through a fault. Beside records an error
   * code may be a mere warning, and 404 or "no data" is how some APIs say that there are none.
   */
  public static Optional<String> lossIn(JsonNode document, boolean listIsEmpty) {
    return document
        .propertyStream()
        .filter(
            field -> {
              JsonNode value = field.getValue();
              return switch (letters(field.getKey())) {
                case "timedout" -> value.booleanValue();
                case "errorcode", "errcode", "errno", "errormessage", "errormessages" ->
                    listIsEmpty
                        && isError(value)
                        && !NOTHING_TO_REPORT.matcher(value.asText()).matches();
                case "code", "status", "statuscode" ->
                    listIsEmpty && value.asText().matches("40[0138]|429|50[0-4]");
                default -> false;
              };
            })
        .map(Map.Entry::getKey)
        .findFirst()
        .filter(name -> !hasRecordId(document));
  }

  /** The field that has a status such as 404 beside a message, as a saved error reply does. */
  static Optional<String> httpErrorIn(JsonNode document) {
    return Stream.of("message", "detail", "title").anyMatch(document::has)
        ? Stream.of("status", "statusCode", "status_code", "code")
            .filter(name -> document.path(name).asText().matches("[45]\\d\\d"))
            .findFirst()
        : Optional.empty();
  }

  private static boolean reportsError(JsonNode document, String name, @Nullable String selector) {
    JsonNode value = document.get(name);
    boolean selected = selector != null && (selector + ".").startsWith(name + ".");
    if (namesError(name)) {
      // Without a selector, the only array was taken for the records.
      return !selected && (isError(value) || (selector == null && value.isArray()));
    }
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "ok", "success" -> value.isBoolean() && !value.booleanValue();
      case "status" -> FAILED.matcher(value.asText()).matches() && !hasRecordId(document);
      default -> false;
    };
  }

  private static boolean isError(JsonNode value) {
    if (value.has("code") && !value.get("code").isNull()) {
      return isError(value.get("code"));
    }
    return value.isContainerNode() ? !value.isEmpty() : !NO_ERROR.matcher(value.asText()).matches();
  }

  private static String letters(String name) {
    return NOT_A_LETTER.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
  }
}
