package dev.pannier.source.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.PagingFlag;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the usual signs that a page is not the last. Each sign is given as the place of the
 * reply where it stands, or null.
 *
 * @param believesTotals whether a count that is larger than what came is a sign
 */
record MorePagesDetector(Page page, boolean believesTotals) {
  private static final int PARTIAL_CONTENT = 206;
  static final Pattern NEXT =
      Pattern.compile(
          "(odata)?next(page|records?|results?|items?|batch|forward|partition|row|start)?"
              + "(url|uri|link|href|path|params|cursor(mark)?|token|offset|key|marker|number|num|id|index"
              + "|position|range|at(?<=startat)|after|maxid)?"
              + "|(continuation|continue|page|paging|pagination|resumption|skip|scroll|cursor)"
              + "(token|key|cursor|marker|id(?<=scrollid))"
              + "|continuation[a-z]*|continue|(end|after)?cursor|(starting|search)?after|afterurl"
              + "|marker|bookmark|(query)?locator|lastevaluatedkey");
  private static final Pattern REMAINING =
      Pattern.compile(
          "more|remaining(results?|records?|items?)?count|remaining(results|records|items)"
              + "|(results|records|items)remaining");
  private static final Pattern PAGE_SIZE = Pattern.compile("limit|perpage|pagesize|maxresults");
  private static final Pattern ZONE_OFFSET = Pattern.compile("Z|(UTC|GMT)?([+-][\\d:.]+)?");

  /** For a page after which no paginator is known to have looked. */
  @Nullable String anySign() {
    String flag = find(field -> Boolean.TRUE.equals(saysMore(field)));
    if (flag != null || page.fields().stream().anyMatch(MorePagesDetector::marksTheEnd)) {
      return flag;
    }
    if (Paging.nextLink(page.reply()) != null) {
      return "header link";
    }
    String hint = find(field -> leadsOn(field) || countsMore(field) || isFilled(field));
    if (hint == null && page.reply().status() == PARTIAL_CONTENT && !isCountedWhole()) {
      return "status 206";
    }
    return hint;
  }

  /** For the page at which a working paginator ends, where tokens and counts may linger. */
  @Nullable String plainSign() {
    return find(
        field -> {
          PagingFlag flag = PagingFlag.named(field.name());
          boolean plain = field.usual() && flag != null && flag.meansMore();
          return plain && Boolean.TRUE.equals(saysMore(field));
        });
  }

  private @Nullable String find(Predicate<ReplyField> sign) {
    return page.fields().stream().filter(sign).map(ReplyField::place).findFirst().orElse(null);
  }

  /** Null unless the field is a flag about paging. */
  private static @Nullable Boolean saysMore(ReplyField field) {
    // Under other names, such as last_page, a 1 is a page's number.
    boolean takesDigits = field.name().matches("(has|is|more).*");
    String text = field.value().asText();
    boolean yes = text.matches("(?i)true|yes") || (takesDigits && text.equals("1"));
    boolean no = text.matches("(?i)false|no") || (takesDigits && text.equals("0"));
    PagingFlag flag = yes || no ? PagingFlag.named(field.name()) : null;
    return flag == null ? null : yes == flag.meansMore();
  }

  /** Many APIs give a token on the last page too, and leave it to such a flag. */
  private static boolean marksTheEnd(ReplyField field) {
    PagingFlag flag = Boolean.FALSE.equals(saysMore(field)) ? PagingFlag.named(field.name()) : null;
    return flag == PagingFlag.MORE || flag == PagingFlag.LAST;
  }

  private boolean leadsOn(ReplyField field) {
    if (field.name().equals("offset")) {
      return field.usual() && isOffsetOfNextPage(field) && !wasAskedFor(field);
    }
    return NEXT.matcher(field.name()).matches() && isSet(field.value()) && !wasAskedFor(field);
  }

  /** An offset may also be where this page began, or that of a time zone. */
  private boolean isOffsetOfNextPage(ReplyField field) {
    if (field.count() >= 0) {
      return field.count() > 1 && field.count() == page.received() && !isCountedWhole();
    }
    return field.value().isTextual()
        && isSet(field.value())
        && !ZONE_OFFSET.matcher(field.value().asText()).matches();
  }

  private boolean countsMore(ReplyField field) {
    return believesTotals
        && ((field.isTotal() && field.count() > page.received() && !wasAskedFor(field))
            || (field.countsPages() && field.count() > page.number())
            || (REMAINING.matcher(field.name()).matches() && field.count() > 0));
  }

  /** A page that holds as many records as it says it can, with no word on whether that is all. */
  private boolean isFilled(ReplyField field) {
    return field.usual()
        && PAGE_SIZE.matcher(field.name()).matches()
        && field.count() > 1
        && field.count() == page.size()
        && page.reply().header("Link") == null
        && !isCountedWhole()
        && page.fields().stream()
            .noneMatch(other -> NEXT.matcher(other.name()).matches() || other.countsPages());
  }

  /** A field that is just called `count` is as often the size of the page. */
  private boolean isCountedWhole() {
    return page.fields().stream()
        .filter(field -> field.isTotal() && !field.name().matches("(item)?count"))
        .anyMatch(field -> field.count() == page.received());
  }

  /** Whether the reply only repeats a parameter of its request. */
  private boolean wasAskedFor(ReplyField field) {
    return !field.name().startsWith("next")
        && Parameter.allOf(page.request()).stream()
            .filter(sent -> ReplyField.letters(sent.name()).equals(field.name()))
            .anyMatch(sent -> sent.value().equals(field.value().asText()));
  }

  private static boolean isSet(JsonNode value) {
    return value.isContainerNode()
        ? value.valueStream().anyMatch(MorePagesDetector::isSet)
        : !value.asText().matches("(?i)|0|-1|null|none|false");
  }
}
