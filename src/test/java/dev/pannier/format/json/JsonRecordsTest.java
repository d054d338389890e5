package dev.pannier.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.error.Failure;
import dev.pannier.format.RouteReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRecordsTest {
  private final List<String> records = new ArrayList<>();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[1,2.50]||1 2.50|[]",
        "{'n':2,'items':[{'a':1}],'m':{'x':[3]}}||{'a':1}|{'n':2,'items':[],'m':{'x':[3]}}",
        "{'d':{'other':[0],'@odata.value':[1]},'next':'x'}|d.@odata.value|1|{'d':{'other':[0],'@odata.value':[]},'next':'x'}",
        "{'data':{'a':1}}|data|{'a':1}|{'data':[]}",
        "{'o':{'edges':[{'c':1,'node':{'a':1}}],'end':'x'}}|o.edges.*.node|{'a':1}|{'o':{'edges':[],'end':'x'}}",
        "{'r':[{'hits':[1,2],'next':'x'}]}|r.*.hits|1 2|{'r':[{'hits':[],'next':'x'}]}",
        "{'u':{'id':'u'},'next':'x'}|*|{'id':'u'}|{'next':'x'}",
        "[NaN,[Infinity,-Infinity,1.50],{'a':NaN}]||null ['Infinity','-Infinity',1.50]"
            + " {'a':null}|[]"
      },
      quoteCharacter = '~')
  void streamsTheRecordsAndReturnsTheRest(
      String json, String selector, String expected, String envelope) throws IOException {
    assertThat(read(json, selector).toString().replace('"', '\'')).isEqualTo(envelope);
    assertThat(String.join(" ", records).replace('"', '\'')).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{'a':[],'b':[]}||data_selector",
        "{'a':1}||data_selector",
        "{'data':null}|data|matches no",
        "[1]|data|matches nothing",
        "7||single value",
        "[{'a':1},{'a||cut off",
        "[1,||cut off",
        "[1] [2]||more follows",
        "[1,]||comma",
        "{'a':[],}||comma",
        "// secret||comments",
        "[secret]||not valid JSON",
        "[9e99999999999]||limit",
        "~~||empty"
      },
      quoteCharacter = '~')
  void refusesAnythingElse(String json, String selector, String message) {
    assertThatThrownBy(() -> read(json, selector))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("secret");
  }

  @Test
  void limitsApplyToEachRecord() throws IOException {
    read("[" + nested(100) + "]", null);
    read("[" + ("'" + "x".repeat(9 << 20) + "',").repeat(2) + "1]", null);
    assertThat(records).hasSize(4);
    assertThatThrownBy(() -> read("[" + nested(101) + "]", null))
        .hasMessageContainingAll("nesting", "100");
    assertThatThrownBy(() -> read("[" + nested(5000) + "]", null))
        .hasMessageContainingAll("nesting", "100");
    assertThatThrownBy(
            () -> read("[[" + ("'" + "x".repeat(9 << 20) + "',").repeat(2) + "1]]", null))
        .hasMessageContaining("16 MB");
  }

  @Test
  void aBadLineOfJsonLinesIsSetAside(@TempDir Path folder) {
    byte[] lines = "\ufeff{\"a\":1.10}\r\n\n{\"a\":\n7\n{\"a\":2} x\n{\"a\":\"-\"}".getBytes(UTF_8);
    assertThat(new RouteReader(folder).with("null_values: ['-']").read("t.jsonl", lines))
        .satisfiesExactly(
            first -> assertThat(first).isEqualTo("a=1.1"),
            cut -> assertThat(cut).startsWith("3: ").contains("cut off"),
            scalar -> assertThat(scalar).startsWith("4: ").contains("object"),
            trailing -> assertThat(trailing).startsWith("5: "),
            last -> assertThat(last).isEqualTo("a=null"));
  }

  private static String nested(int levels) {
    return "[".repeat(levels) + "]".repeat(levels);
  }

  private JsonNode read(String json, String selector) throws IOException {
    return JsonRecords.read(
            new ByteArrayInputStream(json.replace('\'', '"').getBytes(UTF_8)),
            new DataSelector(selector, List.of()),
            record -> records.add(record.toString()))
        .envelope();
  }
}
