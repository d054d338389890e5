package dev.pannier.source.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.config.Paginator;
import dev.pannier.error.Failure;
import dev.pannier.record.RawRecord;
import dev.pannier.source.polled.FieldLookup;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How each kind of paginator finds the request for the next page. */
record Paging(String name, Paginator paginator) {
  private static final Pattern LINK = Pattern.compile("<([^>]*)>((?:\"[^\"]*+\"|[^,\"<])*+)");
  private static final Pattern RELATION =
      Pattern.compile("(?i)\"[^\"]*+\"|;\\s*rel\\s*=\\s*(?:\"([^\"]*)\"|([^;\\s]+))");

  /** Whether Pannier itself counts its way through the pages. */
  boolean counts() {
    return paginator instanceof Paginator.Offset || paginator instanceof Paginator.PageNumber;
  }

  /** Whether only an empty page shows the end, unless the replies say more. */
  boolean endsOnEmptyPage() {
    return counts() || paginator instanceof Paginator.LastRecord;
  }

  Request first(Request request) {
    if (paginator instanceof Paginator.Offset offset) {
      return with(with(request, offset.offsetParam(), 0), offset.limitParam(), offset.limit());
    }
    if (paginator instanceof Paginator.PageNumber pages) {
      return with(request, pages.pageParam(), pages.basePage());
    }
    if (paginator instanceof Paginator.Cursor cursor && cursor.initialCursor() != null) {
      return with(request, cursor.cursorParam(), TextNode.valueOf(cursor.initialCursor()));
    }
    return request;
  }

  /** What `has_more_path` or `is_last_path` says; null where the page has no such field. */
  @Nullable Boolean hasMore(Page page) {
    String isLastPath = paginator.common().isLastPath();
    String path = isLastPath == null ? paginator.common().hasMorePath() : isLastPath;
    JsonNode flag = path == null ? null : page.envelope().at(path);
    if (flag == null || flag.isMissingNode() || flag.isNull()) {
      return null;
    }
    boolean set = flag.isContainerNode() || !flag.asText().matches("(?i)false|0|no?|");
    if (isLastPath == null) {
      return set;
    }
    // Taken for true, a field such as the last page's number would end the list at its first page.
    if (set && !flag.asText().matches("(?i)true|1|y|yes")) {
      throw new Failure(
          "%s: paginator.is_last_path '%s' leads to something other than true or false"
              .formatted(name, path));
    }
    return !set;
  }

  /** Null where the page gives no way on. */
  @Nullable Request next(Page page) {
    Request request = page.request();
    if (paginator instanceof Paginator.Offset offset) {
      return page.size() == 0 ? null : with(request, offset.offsetParam(), page.received());
    }
    if (paginator instanceof Paginator.PageNumber pages) {
      return with(request, pages.pageParam(), pages.basePage() + page.number());
    }
    if (paginator instanceof Paginator.LastRecord last) {
      return page.size() == 0
          ? null
          : with(request, last.cursorParam(), fieldOf(page.last(), last.field()));
    }
    JsonNode token = token(page);
    if (token.isMissingNode()
        || token.isNull()
        || token.isBoolean()
        || (token.isContainerNode() ? token.isEmpty() : token.asText().isBlank())) {
      return null;
    }
    if (paginator instanceof Paginator.Cursor cursor) {
      return with(request, cursor.cursorParam(), token);
    }
    if (!token.isTextual()) {
      throw new Failure(
          name + ": paginator.next_url_path leads to something other than an address");
    }
    return request.at(ApiClient.linked(name, page.reply(), token.textValue()));
  }

  /** The next link or cursor; a missing node where the reply does not mention one. */
  JsonNode token(Page page) {
    if (paginator instanceof Paginator.JsonLink link) {
      return page.envelope().at(link.nextUrlPath());
    }
    String header = null;
    if (paginator instanceof Paginator.Cursor cursor) {
      if (cursor.cursorPath() != null) {
        return page.envelope().at(cursor.cursorPath());
      }
      header = page.reply().header(requireNonNull(cursor.cursorHeader()));
    } else if (paginator instanceof Paginator.HeaderLink) {
      header = nextLink(page.reply());
    }
    return header == null ? JsonNodeFactory.instance.missingNode() : TextNode.valueOf(header);
  }

  static @Nullable String nextLink(HttpReply reply) {
    return reply
        .headers("Link")
        .flatMap(header -> LINK.matcher(header).results())
        .filter(link -> isNext(link.group(2)))
        .map(link -> link.group(1))
        .findFirst()
        .orElse(null);
  }

  private static boolean isNext(String parameters) {
    return RELATION
        .matcher(parameters)
        .results()
        .flatMap(rel -> Stream.ofNullable(rel.group(1) != null ? rel.group(1) : rel.group(2)))
        .anyMatch(relations -> relations.matches("(?i)(.*\\s)?next(\\s.*)?"));
  }

  private JsonNode fieldOf(@Nullable JsonNode last, String field) {
    JsonNode value =
        last instanceof ObjectNode record ? FieldLookup.find(RawRecord.of(record), field) : last;
    if (value == null || value.isMissingNode() || value.isNull()) {
      throw new Failure(
          "%s: a page's last record has no value for '%s', which paginator.field names"
              .formatted(name, field));
    }
    return value;
  }

  private Request with(Request request, String parameter, long number) {
    return with(request, parameter, JsonNodeFactory.instance.numberNode(number));
  }

  private Request with(Request request, String parameter, JsonNode value) {
    return paginator.common().location() == Paginator.Location.BODY
        ? request.withBodyField(parameter, value)
        : request.withParameter(parameter, value);
  }
}
