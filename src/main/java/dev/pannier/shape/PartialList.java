package dev.pannier.shape;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells from the fields beside an embedded array that it holds only some of its elements. */
public record PartialList(long size) {
  private static final Pattern NOT_LETTER = Pattern.compile("[^\\p{L}\\p{N}]");

  // All names are in lower case, without punctuation.
  private static final Set<String> TRUE_IF_PARTIAL =
      words(
          "hasmore hasmoreitems hasmoreresults hasmorepages hasnext hasnextpage haspreviouspage"
              + " moreavailable moreitemsincollection moreresults morerecords");
  private static final Set<String> SET_IF_PARTIAL =
      words(
          "nextlink odatanextlink nextpage nextpageurl nextpageuri nextpagelink nextpagetoken"
              + " nextcursor nexttoken nextoffset nextrecordsurl continuationtoken");
  private static final Set<String> TOTALS =
      words("totalcount totalsize totalresults totalrecords totalelements totalentries odatacount");
  private static final Set<String> PAGING_OBJECTS =
      words("pageinfo paging pagination meta metadata links page responsemetadata");

  /** These mean other things in an object that is more than the list's envelope. */
  private static final Set<String> ENVELOPE_TOTALS = words("total count totalitems");

  private static final Set<String> ENVELOPE_TRUE_IF_PARTIAL = words("more truncated istruncated");
  private static final Set<String> ENVELOPE_FALSE_IF_PARTIAL = words("islast islastpage last done");
  private static final Set<String> ENVELOPE_ARRAYS =
      words("data results nodes edges records value values entries content list");
  private static final Set<String> ENVELOPE_FIELDS =
      words("limit offset startat maxresults perpage pagesize next previous");

  /**
   * The name of the field that says so, if one does.
   *
   * @param holder the object that has the array, under this name
   * @param nested whether that object is within the record, rather than the record itself
   */
  public static Optional<String> sign(JsonNode holder, String name, long size, boolean nested) {
    PartialList list = new PartialList(size);
    String own = plain(name);
    boolean envelope =
        nested
            && (ENVELOPE_ARRAYS.contains(own)
                || holder
                    .propertyStream()
                    .anyMatch(field -> ENVELOPE_FIELDS.contains(plain(field.getKey()))));
    boolean onlyArray = holder.valueStream().filter(JsonNode::isArray).count() <= 1;
    for (Map.Entry<String, JsonNode> field : holder.properties()) {
      String key = plain(field.getKey());
      String rest = withoutName(key, own);
      // A total that does not name its array may be another's.
      boolean says =
          rest.length() < key.length()
              ? list.says(rest, field.getValue(), false)
                  || (list.saysInEnvelope(rest, field.getValue())
                      && !ENVELOPE_TOTALS.contains(rest))
              : (onlyArray || !TOTALS.contains(key)) && list.says(key, field.getValue(), envelope);
      if (says) {
        return Optional.of(field.getKey());
      }
    }
    return Optional.empty();
  }

  /** Whether an array's name, such as `data`, makes the object around it a mere envelope. */
  static boolean namesList(String name) {
    return ENVELOPE_ARRAYS.contains(plain(name));
  }

  /** What is left of `lines_has_more`, `has_more_lines` or `lines@odata.nextLink` for `lines`. */
  private static String withoutName(String key, String name) {
    if (key.equals(name) || TRUE_IF_PARTIAL.contains(key) || TOTALS.contains(key)) {
      return key;
    }
    return key.startsWith(name)
        ? key.substring(name.length())
        : key.endsWith(name) ? key.substring(0, key.length() - name.length()) : key;
  }

  private boolean says(String key, JsonNode value, boolean envelope) {
    if (value.isObject() && PAGING_OBJECTS.contains(key)) {
      boolean paging = envelope || key.startsWith("pag");
      return value
          .propertyStream()
          .anyMatch(field -> says(plain(field.getKey()), field.getValue(), paging));
    }
    return (TRUE_IF_PARTIAL.contains(key) && value.asBoolean())
        || (SET_IF_PARTIAL.contains(key) && isSet(value))
        || (TOTALS.contains(key) && isLarger(value))
        || (envelope && saysInEnvelope(key, value));
  }

  private boolean saysInEnvelope(String key, JsonNode value) {
    return (ENVELOPE_TOTALS.contains(key) && isLarger(value))
        || (ENVELOPE_TRUE_IF_PARTIAL.contains(key) && value.booleanValue())
        || (ENVELOPE_FALSE_IF_PARTIAL.contains(key) && value.isBoolean() && !value.booleanValue())
        || ((key.equals("next") || key.equals("nexturl")) && isSet(value));
  }

  private boolean isLarger(JsonNode total) {
    return (total.isIntegralNumber() || total.isTextual()) && total.asLong() > size;
  }

  private static boolean isSet(JsonNode value) {
    return value.isContainerNode()
        ? value.valueStream().anyMatch(PartialList::isSet)
        : value.isTextual() ? !value.textValue().isBlank() : value.asLong() > 0;
  }

  private static String plain(String name) {
    return NOT_LETTER.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  private static Set<String> words(String all) {
    return Set.of(all.split(" "));
  }
}
