package dev.pannier.source.http;

import static java.util.Objects.requireNonNullElse;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.pannier.common.Failure;
import dev.pannier.common.Json;
import dev.pannier.config.HttpConfig;
import dev.pannier.config.Paginator;
import dev.pannier.source.polled.Pass;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pass over the pages of a request, which ends only where the list is known to be whole. */
final class PageWalk {
  private static final int MOST_EMPTY_PAGES = 1000;
  private static final Paginator USUAL =
      new Paginator.HeaderLink(new Paginator.Common(null, null, Paginator.Location.QUERY));

  private final Api api;
  private final String name;
  private final HttpConfig config;
  private final Paginator paginator;
  private final Paging paging;
  private final Set<Long> requestsMade = new HashSet<>();
  private final Set<Long> pagesSeen = new HashSet<>();
  private long pages;
  private long received;
  private long emptyPagesInARow;
  private @Nullable JsonNode last;
  private long lowestTotal = -1;
  private long latestTotal = -1;
  private boolean totalChanged;

  PageWalk(Api api, String name, HttpConfig config) {
    this.api = api;
    this.name = name;
    this.config = config;
    this.paginator = requireNonNullElse(config.paginator(), USUAL);
    this.paging = new Paging(name, paginator);
  }

  /**
   * Hands over the elements of every page.
   *
   * @throws NotFound only for the first page
   */
  Pass read(Request unpaged, Runnable beforePage, Consumer<JsonNode> elements) {
    for (Request request = paging.first(unpaged); request != null; ) {
      beforePage.run();
      try (Reply reply = send(request)) {
        request = after(page(request, reply, elements));
      }
    }
    if (received < lowestTotal) {
      throw new Failure(
          "%s: %d record(s) came, but total_path counts %d. Check the paginator, or ask for less at a time with incremental.step."
              .formatted(name, received, lowestTotal));
    }
    if (!paging.isByPosition() || pages == 1) {
      return Pass.STEADY;
    }
    return totalChanged ? Pass.SHIFTED : Pass.MAY_HAVE_SHIFTED;
  }

  private Reply send(Request request) {
    pages++;
    if (!requestsMade.add(
        Hashing.komihash5_0().hashCharsToLong(request.url() + " " + request.body()))) {
      throw loop("repeats an earlier token or link");
    }
    try {
      return api.send(pageName(), request);
    } catch (NotFound e) {
      if (pages == 1) {
        throw e;
      }
      throw new Failure(
          e.getMessage()
              + " If the API answers so after its last page, set paginator.has_more_path or"
              + " total_path.");
    }
  }

  private String pageName() {
    return pages == 1 ? name : name + ", page " + pages;
  }

  private Page page(Request request, Reply reply, Consumer<JsonNode> elements) {
    last = null;
    HashStream64 content = Hashing.komihash5_0().hashStream();
    Consumer<JsonNode> counted =
        element -> {
          received++;
          last = element;
          digest(element, content);
          elements.accept(element);
        };
    Envelope envelope =
        new Envelope(
            reply.hasNoContent()
                ? Json.object()
                : reply.elements(pageName(), config.dataSelector(), counted));
    envelope.refuseError(pageName(), config.dataSelector());
    if (last != null && !pagesSeen.add(content.getAsLong())) {
      throw loop("repeats the records of an earlier page");
    }
    emptyPagesInARow = last == null ? emptyPagesInARow + 1 : 0;
    if (emptyPagesInARow > MOST_EMPTY_PAGES) {
      throw loop("follows " + MOST_EMPTY_PAGES + " empty pages");
    }
    Page page = new Page(request, reply, envelope, last, pages, received);
    noteTotal(page);
    return page;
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
        "%s %s, so the pages form a loop. Check the paginator's parameters, or set its has_more_path."
            .formatted(pageName(), sign));
  }

  private void noteTotal(Page page) {
    String path = paginator.common().totalPath();
    if (path == null || page.reply().hasNoContent()) {
      return;
    }
    long total = Envelope.count(page.envelope().at(path));
    if (pages == 1 && total < 0) {
      throw new Failure("%s: paginator.total_path '%s' leads to no count".formatted(name, path));
    }
    // Some APIs count only on the first page, or give 0 beyond the last.
    if (pages == 1 || total > 0) {
      totalChanged |= pages > 1 && total != latestTotal;
      lowestTotal = pages == 1 ? total : Math.min(lowestTotal, total);
      latestTotal = total;
    }
  }

  /** The next page's request, or null at the end. */
  private @Nullable Request after(Page page) {
    String path = paginator.common().hasMorePath();
    JsonNode hasMore =
        path == null ? JsonNodeFactory.instance.missingNode() : page.envelope().at(path);
    if (!hasMore.isMissingNode() && !hasMore.isNull()) {
      if (!hasMore.isContainerNode() && hasMore.asText().matches("(?i)false|0|no|")) {
        return null;
      }
      Request next = paging.next(page);
      if (next == null) {
        throw new Failure(
            "%s: has_more_path says that there are more pages, but the paginator finds no way to the next"
                .formatted(pageName()));
      }
      return next;
    }
    if (paging.endsOnEmptyPage()) {
      return page.last() == null || received == latestTotal ? null : paging.next(page);
    }
    Request next = paging.next(page);
    if (next == null) {
      refuseSignOfMore(page);
    }
    return next;
  }

  /** A misspelled path finds no next page either, and must not pass for the end. */
  private void refuseSignOfMore(Page page) {
    boolean unproven =
        config.paginator() == null
            || (pages == 1
                && !(paginator instanceof Paginator.SinglePage)
                && paging.token(page).isMissingNode());
    String sign = unproven ? page.envelope().signOfMore(received, pages) : null;
    if (sign != null) {
      throw new Failure(
          "%s: the reply's field '%s' signals more pages, which %s. If there are none, set paginator: {type: single_page}."
              .formatted(
                  pageName(),
                  sign,
                  config.paginator() == null
                      ? "only a paginator can reach; set one"
                      : "the paginator does not find; check its keys"));
    }
  }
}
