package dev.pannier.source.http;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.records;
import static dev.pannier.testing.TestApi.status;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.source.polled.PassStability;
import dev.pannier.testing.TestApi;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What one pass over the pages concludes: whether they may have shifted, and whether they end. */
class PageReaderTest extends RequestFixture {
  private static final String LINKED = "paginator: {type: json_link, next_url_path: next}";
  private static final String TOKENS =
      "paginator: {type: cursor, cursor_param: after, cursor_path: next}";
  private static final String IN_BODY =
      "paginator: {type: cursor, location: body, cursor_param: variables.after, cursor_path: next}";

  /** Answers the requests in turn, whatever they ask. */
  private void serve(IntFunction<TestApi.Answer> pages) {
    AtomicInteger served = new AtomicInteger();
    api.on("/", r -> pages.apply(served.incrementAndGet()));
  }

  /** Ten records, whose IDs go on from 5000 over the pages. */
  private static String page(int number) {
    return records(4990 + 10 * number, 5000 + 10 * number);
  }

  /** Serves three pages that lead on as the template says. What is in angle brackets is encoded. */
  private PassStability readThrough(String paginator, String template) {
    serve(
        number -> {
          String next =
              template
                  .replace("OFFSET", Integer.toString(10 * number))
                  .replace("INDEX", Integer.toString(10 * number - 1))
                  .replace("PAGE", Integer.toString(number + 1))
                  .replace("LAST", Integer.toString(4999 + 10 * number))
                  .replace("WORD", number == 1 ? "kXw" : "Rqz");
          String[] parts = next.split("[<>]", -1);
          if (parts.length > 1) {
            next =
                parts[0] + Base64.getEncoder().encodeToString(parts[1].getBytes(UTF_8)) + parts[2];
          }
          return json(
              "{'items': %s, 'next': %s}", page(number), number == 3 ? "null" : "'" + next + "'");
        });
    return read(paginator);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "?$skip=OFFSET",
        "?page=PAGE&per_page=10",
        "?page%5Bnumber%5D=PAGE",
        "/t/page/PAGE",
        "/t/PAGE",
        "?startAt=1OFFSET",
        "?$skiptoken=OFFSET",
        "/query/01gD002HU6KIAW-OFFSET",
        "?cursor=<o=OFFSET>"
      })
  void aLinkThatHoldsAPositionMayHaveShifted(String link) {
    assertThat(readThrough(LINKED, link)).isEqualTo(PassStability.MAY_HAVE_SHIFTED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "OFFSET",
        "7OFFSET",
        "pPAGE",
        "page_PAGE",
        "0:OFFSET:0",
        "<OFFSET>",
        "<arrayconnection:INDEX>",
        "<{\"v\":1,\"skip\":7OFFSET}>",
        "WORD.<{\"n\":OFFSET}>.c2ln"
      })
  void aTokenThatHoldsAPositionMayHaveShifted(String token) {
    assertThat(readThrough(TOKENS, token)).isEqualTo(PassStability.MAY_HAVE_SHIFTED);
    assertThat(readThrough(IN_BODY, token)).isEqualTo(PassStability.MAY_HAVE_SHIFTED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "?since_id=LAST&limit=10",
        "?after=LAST",
        "/repositories/206317/issues?status=2&after=WORD",
        "?cursor=<{\"v\":1,\"last_id\":LAST}>",
        "?cursor=13740047775310PAGE",
        "?after=2025-10-10T10:20:0PAGEZ",
        "?offset=itrWORD/rec2WORD"
      })
  void aKeyOrAnOpaqueTokenIsSteady(String link) {
    assertThat(readThrough(LINKED, link)).isEqualTo(PassStability.STEADY);
  }

  @Test
  void oneLinkIsEnoughToShiftAndOnePageIsSteady() {
    serve(n -> n == 1 ? json(page(1)).with("Link", "<?page=2>; rel=next") : json(page(2)));
    assertThat(read("")).isEqualTo(PassStability.MAY_HAVE_SHIFTED);
    serve(n -> json("{'items': %s, 'n': 10}", page(1)));
    assertThat(read("paginator: {type: offset, limit: 10, total_path: n}"))
        .isEqualTo(PassStability.STEADY);
  }

  private PassStability readCounted(String place, int... counts) {
    serve(
        number -> {
          String count = Integer.toString(counts[number - 1]);
          boolean inBody = place.contains("%s");
          TestApi.Answer answer =
              json(
                  "{'items': %s, 'next': %s %s}",
                  number == 3 ? records(0, 5) : page(number),
                  number == 3 ? "null" : "'" + "x".repeat(number) + "'",
                  inBody ? ", " + place.formatted(count) : "");
          return inBody ? answer : answer.with(place, count);
        });
    return read(TOKENS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'total': %s",
        "'meta': {'totalCount': %s}",
        "'@odata.count': '%s'",
        "X-Total-Count"
      })
  void aChangedTotalHasShiftedEvenUnderOpaqueTokens(String place) {
    assertThat(readCounted(place, 26, 25, 25)).isEqualTo(PassStability.SHIFTED);
    assertThat(readCounted(place, 26, 27, 27)).isEqualTo(PassStability.SHIFTED);
    assertThat(readCounted(place, 25, 25, 25)).isEqualTo(PassStability.STEADY);
  }

  @Test
  void aTotalThatGrowsUnderLinkHeadersHasShiftedAndIsNoSignOfMorePages() {
    serve(
        n ->
            json(page(n))
                .with("X-Total-Count", n == 1 ? "20" : "21")
                .with("Link", n == 1 ? "<?c=x>; rel=next" : "<?>; rel=first"));
    assertThat(read("")).isEqualTo(PassStability.SHIFTED);
  }

  @Test
  void aCountThatDiffersByDesignIsNoChange() {
    assertThat(readCounted("'count': %s", 10, 10, 5)).isEqualTo(PassStability.STEADY);
    assertThat(readCounted("'count': %s", 25, 15, 5)).isEqualTo(PassStability.STEADY);
    assertThat(readCounted("'count': %s", 25, 0, 0)).isEqualTo(PassStability.STEADY);
    assertThat(readCounted("'rate_limit': {'total': %s}", 99, 98, 97))
        .isEqualTo(PassStability.STEADY);
  }

  @Test
  void aListThatEndsShortOfItsTotalFailsUnlessNoCountIsBelieved() {
    assertThatThrownBy(() -> readCounted("'total_count': %s", 900, 900, 900))
        .hasMessageContainingAll("25 records came", "'total_count' counts 900", "total_path: none");
    serve(n -> json("{'total': 900, 'items': %s}", n < 3 ? page(n) : "[]"));
    assertThat(read("paginator: {type: page_number, total_path: none}"))
        .isEqualTo(PassStability.MAY_HAVE_SHIFTED);
  }

  @Test
  void aTotalOfWhatIsLeftDoesNotEndTheListHalfway() {
    serve(n -> json("{'n': %d, 'items': %s}", 40 - 10 * n, n < 4 ? page(n) : "[]"));
    assertThat(read("paginator: {type: last_record, cursor_param: a, field: id, total_path: n}"))
        .isEqualTo(PassStability.STEADY);
    assertThat(api.take()).hasSize(3);
  }

  @Test
  void aPaginatorThatEndsWhileAFlagSaysMoreFails() {
    serve(
        n -> json("{'items': %s, 'has_more': true, 'next': %s}", page(n), n == 1 ? "'x'" : "null"));
    assertThatThrownBy(() -> read(TOKENS)).hasMessageContaining("'has_more' signals more pages");
  }

  private void serveOnePage(int status, String fields, String header) {
    String body = "{'items': %s%s}".formatted(page(1), fields.isEmpty() ? "" : ", " + fields);
    TestApi.Answer answer = status(status, body.replace('\'', '"'));
    String[] parts = header.split(": ", 2);
    serve(n -> header.isEmpty() ? answer : answer.with(parts[0], parts[1]));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      emptyValue = "",
      textBlock =
          """
          200 | 'offset': 'itr1/rec9'                                    | ``
          200 | 'offset': 10                                             | ``
          200 | 'additional_data': {'pagination': {'more_items_in_collection': true}} | ``
          200 | 'pagination': {'next_start': 10}                         | ``
          200 | 'has_more': 1                                            | ``
          200 | 'exceededTransferLimit': true                            | ``
          200 | 'isLast': false                                          | ``
          200 | 'pageInfo': {'endCursor': 'x'}                           | ``
          200 | 'LastEvaluatedKey': {'id': {'S': 'a'}}                   | ``
          200 | 'metadata': {'continue': 'x'}                            | ``
          200 | '_scroll_id': 'x'                                        | ``
          200 | 'link': [{'relation': 'next', 'url': 'x'}]               | ``
          200 | 'nbHits': 11                                             | ``
          200 | 'total': {'value': 11}                                   | ``
          200 | 'meta': {'last_page': 2}                                 | ``
          200 | 'limit': 10                                              | ``
          200 | 'complete': false                                        | ``
          200 | 'hydra:view': {'hydra:next': '/2'}                       | ``
          200 | '@Microsoft.Dynamics.CRM.morerecords': true              | ``
          200 | 'moreResult': true                                       | ``
          200 | 'nextCursorMark': 'x'                                    | ``
          200 | 'totalDocs': 11                                          | ``
          200 | 'numberMatched': 11                                      | ``
          200 | 'Marker': 'x'                                            | ``
          200 | 'complete': true, 'next_page_token': 'x'                 | ``
          200 | ``  | X-Total-Count: 11
          200 | ``  | X-WP-TotalPages: 2
          200 | ``  | X-Next-Page: 2
          200 | ``  | x-ms-continuationtoken: x
          200 | ``  | x-ms-continuation-NextRowKey: x
          200 | ``  | X-Acme-Next-Cursor: x
          200 | ``  | X-Has-More: True
          200 | ``  | X-Pagination: {"TotalPages": 2}
          200 | ``  | Content-Range: items 0-9/11
          206 | ``  | ``
          206 | ``  | Content-Range: 0-9/*
          """)
  void withNoPaginatorASignOfMorePagesFails(int status, String fields, String header) {
    serveOnePage(status, fields, header);
    assertThatThrownBy(() -> read("data_selector: items"))
        .hasMessageContaining("signals more pages");
    assertThat(read("data_selector: items, paginator: {type: single_page}"))
        .isEqualTo(PassStability.STEADY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          200 | 'offset': 0, 'limit': 50                                 | ``
          200 | 'offset': 10, 'limit': 10, 'total': 10                   | ``
          200 | 'offset': '+02:00'                                       | ``
          200 | 'offset': 'x', 'has-more': false                         | ``
          200 | 'per_page': 10, 'next': null, 'last_page': 1             | ``
          200 | 'nextSyncToken': 'x', '@odata.deltaLink': 'x'            | ``
          200 | 'next_update': 'x', 'more_info': 'x', 'last_id': 5009    | ``
          200 | 'count': 50, 'cursor': 'mine'                            | ``
          200 | 'rate_limit': {'total': 500}, '_shards': {'total': 50}   | ``
          200 | 'order_id': 1, 'total': 990                              | ``
          200 | 'id': 1, 'complete': false, 'locator': 'QX7B2L'          | ``
          200 | 'report': {'final': false, 'partial': true}              | ``
          200 | ``  | X-Total-Count: 10
          200 | ``  | X-Total-Time: 250
          200 | ``  | X-RateLimit-Total: 500
          200 | ``  | `X-Next-Page: `
          200 | ``  | Sforce-Locator: null
          200 | ``  | Content-Range: 0-9/*
          206 | ``  | Content-Range: 0-9/10
          """)
  void aCompleteReplyRaisesNoAlarm(int status, String fields, String header) {
    serveOnePage(status, fields, header);
    assertThat(read("params: {count: 50, cursor: mine}")).isEqualTo(PassStability.STEADY);
  }

  @Test
  void aPageZeroThatWasLeftOutFails() {
    api.on(
        "/",
        r ->
            json(
                "{'items': %s, 'totalElements': 20, 'totalPages': 2}",
                r.number("page") < 2 ? page(r.number("page")) : "[]"));
    assertThatThrownBy(() -> read("paginator: {type: page_number}"))
        .hasMessageContaining("base_page: 0");
    assertThat(read("paginator: {type: page_number, base_page: 0}"))
        .isEqualTo(PassStability.MAY_HAVE_SHIFTED);
  }

  @Test
  void aTotalDoesNotEndTheListAgainstAFlag() {
    serve(n -> json("{'items': %s, 'count': 10, 'has_more': %s}", n < 3 ? page(n) : "[]", n == 1));
    read("paginator: {type: offset, limit: 10, total_path: count}");
    assertThat(api.take()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'code': 401",
        "'errcode': 40001",
        "'error_message': 'denied'",
        "'timed_out': true"
      })
  void anEmptyListBesideAFaultFails(String fault) {
    serve(n -> json("{'items': [], %s}", fault));
    assertThatThrownBy(() -> read("")).hasMessageContaining("reports an error");
  }

  @Test
  void anEmptyListIsBelievedBesideNoFaultButNotWhileItIsBeingMade() {
    serve(
        n ->
            json(
                "{'items': [], 'code': 404, 'errcode': 0, 'error_message': 'No data', 'timed_out':"
                    + " false}"));
    assertThat(read("")).isEqualTo(PassStability.STEADY);
    serve(n -> status(202, "[]"));
    assertThatThrownBy(() -> read("")).hasMessageContaining("not ready");
  }
}
