package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import dev.pannier.config.bind.Variant;
import org.jspecify.annotations.Nullable;

/** How an API leads from one page to the next. */
public sealed interface Paginator
    permits Paginator.HeaderLink,
        Paginator.JsonLink,
        Paginator.Cursor,
        Paginator.LastRecord,
        Paginator.Offset,
        Paginator.PageNumber,
        Paginator.SinglePage {
  Common common();

  enum Location {
    QUERY,
    BODY
  }

  /** The keys that every paginator takes. */
  record Common(
      @Key("A field of the reply that is false on the last page.") @Nullable String hasMorePath,
      @Key("A field of the reply that is true on the last page.") @Nullable String isLastPath,
      @Key(
              "A field of the reply that counts all records, or none to trust no count. Receiving"
                  + " fewer fails the extract.")
          @Nullable String totalPath,
      @Key(value = "Where the paging parameters are sent.", otherwise = "query")
          Location location) {

    /** As `total_path`, says that no count in a reply is to be believed. */
    public static final String NO_TOTAL = "none";

    public Common {
      InvalidKey.unless(
          hasMorePath == null || isLastPath == null,
          "is_last_path",
          "is_last_path is the opposite of has_more_path; give only one of them");
      PagingFlag hasMore = meaning(hasMorePath);
      InvalidKey.unless(
          hasMore == null || hasMore.meansMore(),
          "has_more_path",
          "by its name, '%s' is true on the last page, where has_more_path is false. Write is_last_path: %1$s"
              .formatted(hasMorePath));
      PagingFlag isLast = meaning(isLastPath);
      InvalidKey.unless(
          isLast == null || !isLast.meansMore(),
          "is_last_path",
          "by its name, '%s' is false on the last page, where is_last_path is true. Write has_more_path: %1$s"
              .formatted(isLastPath));
    }

    private static @Nullable PagingFlag meaning(@Nullable String path) {
      return path == null ? null : PagingFlag.named(path.substring(path.lastIndexOf('.') + 1));
    }
  }

  @Variant(value = "header_link", byType = true)
  record HeaderLink(@Key(value = "", inline = true) Common common) implements Paginator {}

  @Variant(value = "json_link", byType = true)
  record JsonLink(
      @Key("The field of the reply that holds the next page's URL.") String nextUrlPath,
      @Key(value = "", inline = true) Common common)
      implements Paginator {}

  @Variant(value = "cursor", byType = true)
  record Cursor(
      @Key("The parameter that carries the token.") String cursorParam,
      @Key("The field of the reply that holds the next token.") @Nullable String cursorPath,
      @Key("The header of the reply that holds the next token.") @Nullable String cursorHeader,
      @Key("The token for the first page.") @Nullable String initialCursor,
      @Key(value = "", inline = true) Common common)
      implements Paginator {
    public Cursor {
      InvalidKey.unless(
          (cursorPath == null) != (cursorHeader == null),
          "cursor_header",
          "a cursor paginator needs either cursor_path or cursor_header");
    }
  }

  @Variant(value = "last_record", byType = true)
  record LastRecord(
      @Key("The parameter that says after which record to go on.") String cursorParam,
      @Key("The field of a page's last record that is sent.") String field,
      @Key(value = "", inline = true) Common common)
      implements Paginator {}

  @Variant(value = "offset", byType = true)
  record Offset(
      @Key("How many records to ask for at a time.") int limit,
      @Key(value = "The parameter that carries the offset.", otherwise = "offset")
          String offsetParam,
      @Key(value = "The parameter that carries the limit.", otherwise = "limit") String limitParam,
      @Key(value = "", inline = true) Common common)
      implements Paginator {
    public Offset {
      InvalidKey.unless(limit >= 1, "limit", "limit must be at least 1");
    }
  }

  @Variant(value = "page_number", byType = true)
  record PageNumber(
      @Key(value = "The parameter that carries the page's number.", otherwise = "page")
          String pageParam,
      @Key(value = "The first page's number.", otherwise = "1") int basePage,
      @Key(value = "", inline = true) Common common)
      implements Paginator {}

  @Variant(value = "single_page", byType = true)
  record SinglePage(@Key(value = "", inline = true) Common common) implements Paginator {}
}
