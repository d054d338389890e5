package dev.pannier.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import dev.pannier.record.NormalRecords;
import dev.pannier.record.RawRecord;
import dev.pannier.values.plain.PlainTextMaker;
import java.text.Normalizer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UnicodeFormsTest {
  @Test
  void noCharacterSlipsPastTheQuickLook() {
    assertThat(
            IntStream.range(' ', 0x10000)
                .mapToObj(code -> "e" + (char) code)
                .filter(
                    text ->
                        !NormalRecords.of(
                                new RawRecord(
                                    List.of("a"),
                                    List.of(
                                        new PlainTextMaker()
                                            .text(text.toCharArray(), 0, text.length()))))
                            .values()
                            .get(0)
                            .asText()
                            .equals(
                                Normalizer.normalize(text, Normalizer.Form.NFC)
                                    .replaceAll("[\u00a0\u2007\u202f]", " "))))
        .isEmpty();
  }

  @Test
  void nestedTextsCountAndTheRecordItselfStays() {
    String written = "{\"a\":[{\"b\":\"e\u0308\u00a0m\u00b2\"},1]}";
    ObjectNode record = (ObjectNode) Json.parse(written);

    assertThat(NormalRecords.of(RawRecord.of(record)).toObject())
        .hasToString("{\"a\":[{\"b\":\"\u00eb m\u00b2\"},1]}");
    assertThat(record).hasToString(written);
  }
}
