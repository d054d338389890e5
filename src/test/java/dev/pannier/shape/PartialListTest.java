package dev.pannier.shape;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.io.Json;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartialListTest {
  /** The fields beside an array of two elements. */
  private static Optional<String> sign(String array, boolean nested, String fields) {
    return PartialList.sign(
        Json.parse("{'%s': [1, 2], %s}".formatted(array, fields).replace('\'', '"')),
        array,
        2,
        nested);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          data    | true  | 'has_more': true                                  | has_more
          lines   | false | 'hasMore': 'true'                                 | hasMore
          edges   | true  | 'pageInfo': {'hasNextPage': true}                 | pageInfo
          nodes   | true  | 'totalCount': 3                                   | totalCount
          data    | true  | 'paging': {'next': 'https://shop.example/2'}      | paging
          data    | true  | 'links': {'next': {'href': '/2'}}                 | links
          data    | true  | 'meta': {'total': 3}                              | meta
          items   | true  | 'limit': 2, 'total': 3                            | total
          records | true  | 'done': false                                     | done
          values  | true  | 'isLast': false                                   | isLast
          lines   | false | 'lines@odata.nextLink': 'https://shop.example/2'  | lines@odata.nextLink
          lines   | false | 'has_more_lines': true                            | has_more_lines
          lines   | false | 'tags': [], 'lines_total_count': 3                | lines_total_count
          """)
  void aListThatSaysItIsCutShortIsPartial(
      String array, boolean nested, String fields, String sign) {
    assertThat(sign(array, nested, fields)).contains(sign);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          data  | true  | 'has_more': false, 'total_count': 2, 'next': null, 'next_page': ''
          edges | true  | 'pageInfo': {'hasNextPage': false, 'endCursor': 'abc'}
          lines | false | 'total': 59, 'count': 7, 'lines_total': 59, 'done': false, 'next': 'pack'
          lines | false | 'links': {'next': '/orders/2'}
          items | true  | 'total': 59, 'currency': 'EUR'
          lines | false | 'tags': [], 'total_count': 9, 'tags_has_more': true
          """)
  void aRecordsOwnFieldsAreNoSign(String array, boolean nested, String fields) {
    assertThat(sign(array, nested, fields)).isEmpty();
  }
}
