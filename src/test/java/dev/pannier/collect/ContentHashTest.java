package dev.pannier.collect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import dev.pannier.record.RawRecord;
import dev.pannier.values.plain.PlainTextMaker;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ContentHashTest {
  private static long hash(String json) {
    return hash(RawRecord.of((ObjectNode) Json.parse(json.replace('\'', '"'))));
  }

  private static long hash(RawRecord record) {
    return new ContentHash(0, null, List.of("id")).of(record);
  }

  /** A change here would make every stored record look changed. */
  @Test
  void theStoredValueStays() {
    assertThat(hash("{'id': 1, 'name': 'Zoë', 'total': 1.50, 'lines': [{'paid': true}, null]}"))
        .isEqualTo(-6924419721952180722L);
  }

  @Test
  void plainTextCountsAsAnyOther() {
    for (String text :
        List.of("paid", "payé", "é".repeat(9000), "a".repeat(16384), "a".repeat(16385))) {
      JsonNode made = new PlainTextMaker().text(text.toCharArray(), 0, text.length());
      assertThat(hash(new RawRecord(List.of("status"), List.of(made))))
          .isEqualTo(hash("{'status': '" + text + "'}"))
          .isNotEqualTo(hash("{'status': '" + text.substring(1) + "b'}"));
    }
  }

  @Test
  void orderNullsAndTheKeyDoNotCount() {
    assertThat(hash("{'id': 1, 'a': 'x', 'b': {'c': 1, 'd': 2, 'e': null}, 'f': null}"))
        .isEqualTo(hash("{'b': {'d': 2, 'c': 1}, 'a': 'x', 'id': '1'}"));
  }

  @Test
  void everythingElseDoes() {
    assertThat(
            Stream.of(
                    "{}",
                    "{'a': ''}",
                    "{'b': ''}",
                    "{'a': 1}",
                    "{'a': '1'}",
                    "{'a': [1]}",
                    "{'a': []}",
                    "{'a': {}}",
                    "{'a': [null]}",
                    "{'a': [1, 2]}",
                    "{'a': [2, 1]}",
                    "{'a': {'b': 1}}",
                    "{'b': {'a': 1}}",
                    "{'a': 'x', 'b': 'y'}",
                    "{'a': 'y', 'b': 'x'}",
                    "{'a': 'xy', 'b': ''}",
                    "{'a': 'ab'}",
                    "{'a': '扡'}")
                .map(ContentHashTest::hash))
        .doesNotHaveDuplicates();
  }
}
