package dev.pannier.source.http;

import static java.util.Objects.requireNonNullElse;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.HttpConfig;
import dev.pannier.config.Paginator;
import dev.pannier.error.Failure;
import dev.pannier.format.json.DataSelector;
import dev.pannier.source.polled.PassStability;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pass over the pages of a request, which ends only where the list is known to be whole. */
final class PageReader {
  /** Hands over a reply's elements, and returns the rest. */
  interface BodyReader {
    Envelope read(HttpReply reply, String pageName, Consumer<JsonNode> elements);
  }

  private static final int MOST_EMPTY_PAGES = 1000;
  private static final Paginator USUAL =
      new Paginator.HeaderLink(new Paginator.Common(null, null, null, Paginator.Location.QUERY));

  private final ApiClient api;
  private final String name;
  private final HttpConfig config;
  private final DataSelector selector;
  private final BodyReader body;
  private final Paginator paginator;
  private final Paging paging;
  private final ReportedTotals totals;
  private final PositionDetector positions = new PositionDetector();
  private final RepeatedRecords repeated = new RepeatedRecords();
  private final boolean keyed;
  private final Set<Long> requestsMade = new HashSet<>();
  private final Set<Long> pagesSeen = new HashSet<>();
  private long pages;
  private long received;
  private long emptyPagesInARow;
  private @Nullable JsonNode last;

  PageReader(ApiClient api, String name, HttpConfig config, List<String> key) {
    this(
        api,
        name,
        config,
        key,
        (reply, page, elements) ->
            Envelope.read(reply, page, new DataSelector(config.dataSelector(), key), elements));
  }

  PageReader(ApiClient api, String name, HttpConfig config, List<String> key, BodyReader body) {
    this.body = body;
    this.api = api;
    this.name = name;
    this.config = config;
    this.keyed = !key.isEmpty();
    this.selector = new DataSelector(config.dataSelector(), key);
    this.paginator = requireNonNullElse(config.paginator(), USUAL);
    this.paging = new Paging(name, paginator);
    this.totals = new ReportedTotals(name, paginator.common().totalPath());
  }

  /**
   * Hands over the elements of every page.
   *
   * @throws NotFoundFailure only for the first page
   */
  PassStability read(Request unpaged, Runnable beforePage, Consumer<JsonNode> elements) {
    for (Request request = paging.first(unpaged); request != null; ) {
      beforePage.run();
      try (HttpReply reply = send(request)) {
        Page page = page(request, reply, elements);
        totals.note(page);
        request = after(page);
        if (request != null && !paging.endsOnEmptyPage()) {
          positions.note(page, request);
        }
      }
    }
    totals.refuseShortfall(paginator instanceof Paginator.PageNumber);
    if (totals.haveChanged()) {
      return PassStability.SHIFTED;
    }
    if (pages == 1 || !(paging.counts() || positions.areUsed())) {
      return PassStability.STEADY;
    }
    return keyed && totals.isReachedOnlyWith(repeated.count())
        ? PassStability.OVERLAPPED
        : PassStability.MAY_HAVE_SHIFTED;
  }

  private HttpReply send(Request request) {
    pages++;
    if (!requestsMade.add(
        Hashing.komihash5_0().hashCharsToLong(request.url() + " " + request.body()))) {
      throw loop("repeats an earlier token or link");
    }
    try {
      return api.send(pageName(), request);
    } catch (NotFoundFailure e) {
      if (pages == 1) {
        throw e;
      }
      throw new Failure(
          e.getMessage()
              + " If the API answers so after its last page, set paginator.has_more_path,"
              + " is_last_path or total_path.");
    }
  }

  private String pageName() {
    return pages == 1 ? name : name + ", page " + pages;
  }

  private Page page(Request request, HttpReply reply, Consumer<JsonNode> elements) {
    last = null;
    HashStream64 content = Hashing.komihash5_0().hashStream();
    Consumer<JsonNode> counted =
        element -> {
          last = element;
          HashStream64 own = Hashing.komihash5_0().hashStream();
          digest(element, own);
          long hash = own.getAsLong();
          content.putLong(hash);
          repeated.note(hash, pages);
          elements.accept(element);
        };
    Envelope envelope = body.read(reply, pageName(), counted);
    received += envelope.listed();
    // A paginator can follow the list of a page's only element, but not those of several.
    if (config.paginator() == null
        || (envelope.listed() > 1 && !(paginator instanceof Paginator.SinglePage))) {
      envelope.refuseCutShortList(pageName());
    }
    if (last != null && !pagesSeen.add(content.getAsLong())) {
      throw loop("repeats the records of an earlier page");
    }
    emptyPagesInARow = envelope.listed() == 0 ? emptyPagesInARow + 1 : 0;
    if (emptyPagesInARow > MOST_EMPTY_PAGES) {
      throw loop("follows " + MOST_EMPTY_PAGES + " empty pages");
    }
    List<ReplyField> fields = ReplyField.of(reply, envelope, selector);
    return new Page(request, reply, envelope, fields, last, envelope.listed(), pages, received);
  }

  private static void digest(JsonNode node, HashStream64 into) {
    if (node.isContainerNode()) {
      node.forEach(child -> digest(child, into));
      into.putInt(node.size());
    } else {
      into.putString(node.asText());
    }
  }

  private Failure loop(String sign) {
    return new Failure(
        "%s %s, so the pages form a loop. Check the paginator's parameters, or set its has_more_path or is_last_path."
            .formatted(pageName(), sign));
  }

  /** The next page's request, or null at the end. */
  private @Nullable Request after(Page page) {
    Boolean hasMore = paging.hasMore(page);
    if (hasMore != null) {
      Request next = hasMore ? paging.next(page) : null;
      if (hasMore && next == null) {
        String option = paginator.common().hasMorePath() == null ? "is_last_path" : "has_more_path";
        throw new Failure(
            "%s: %s says that there are more pages, but the paginator finds no way to the next"
                .formatted(pageName(), option));
      }
      return next;
    }
    // Against a flag, total_path may lead to the size of the page, or to a count that is capped.
    if (paging.endsOnEmptyPage()
        && totals.isReached(!paging.counts())
        && new MorePagesDetector(page, false).plainSign() == null) {
      return null;
    }
    Request next = paging.endsOnEmptyPage() && page.size() == 0 ? null : paging.next(page);
    if (next == null && !(paginator instanceof Paginator.SinglePage)) {
      refuseSignOfMore(page);
    }
    return next;
  }

  private void refuseSignOfMore(Page page) {
    // A misspelled path finds no next page either, and must not pass for the end.
    boolean unproven =
        config.paginator() == null
            || (pages == 1 && !paging.endsOnEmptyPage() && paging.token(page).isMissingNode());
    MorePagesDetector more =
        new MorePagesDetector(page, totals.areBelieved() && !totals.haveChanged());
    String sign = unproven ? more.anySign() : more.plainSign();
    if (sign == null) {
      return;
    }
    String remedy =
        config.paginator() == null
            ? "only a paginator can reach; set one"
            : "the paginator does not find; check its keys";
    String otherwise =
        pages == 1
            ? "If there are none, set paginator: {type: single_page}."
            : "If another field marks the end, name it as has_more_path or is_last_path.";
    throw new Failure(
        "%s: the reply's %s signals more pages, which %s. %s"
            .formatted(pageName(), sign, remedy, otherwise));
  }
}
