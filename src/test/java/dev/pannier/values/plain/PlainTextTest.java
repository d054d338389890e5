package dev.pannier.values.plain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.values.Numbers;
import dev.pannier.values.ValueReader;
import dev.pannier.values.ValueWords;
import dev.pannier.values.WrittenDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** A cell and its canonical form only save time, so each is held to what the slow way says. */
public class PlainTextTest {
  private static final String SEED = "20261231";
  private static final Map<String, PlainText.Form> FORMS = forms();

  private static Map<String, PlainText.Form> forms() {
    Map<String, PlainText.Form> forms = new LinkedHashMap<>();
    Map.of(
            PlainText.Form.WHOLE, "0|-0|7|46037|-1200|999999999999999999",
            PlainText.Form.FRACTION, "0.5|-12.50|0.125|1234.567|7.0|0.0000000000000001",
            PlainText.Form.DAY, "2026-01-15|2024-02-29|0001-01-01|9999-12-31",
            PlainText.Form.MOMENT,
                "2026-01-15T10:00:00Z|2026-03-29"
                    + " 02:30:00|2026-10-25T02:30:00.123456789|0001-01-01T00:00:00|9999-12-31T23:59:59.5Z",
            PlainText.Form.WORDS, "a|DE|paid|user1@example.com|note 7|Madrid",
            PlainText.Form.NONE,
                "007|6.718|1,5|1e5|-|9223372036854775808|2026-02-29|0000-01-01|2026-01-15T24:00:00|2026-01-15T10:00:00+02:00|03/04/2026|TRUE|n/a|NaN|NULL|Jan"
                    + " 5 2026|mon, 5 Jan 26| 7|EUR 5|R$5|kr 5,00-|zł 5|US$ (5)|46037,5")
        .forEach(
            (form, texts) -> Stream.of(texts.split("\\|")).forEach(text -> forms.put(text, form)));
    return forms;
  }

  public static PlainText plain(String text) {
    // Digits on both sides would show a look past its ends.
    return new PlainText(
        ("999" + text + "9".repeat(40)).getBytes(UTF_8), 3, text.getBytes(UTF_8).length);
  }

  /** The examples, half of them with one character put in, changed or left out. */
  @Provide
  public static Arbitrary<String> texts() {
    Arbitrary<String> examples = Arbitraries.of(new TreeSet<>(FORMS.keySet()));
    return Arbitraries.oneOf(
        examples,
        Combinators.combine(
                examples,
                Arbitraries.integers().between(0, 29),
                Arbitraries.of("|0|1|2|3|6|9|.|,|-|:|/| |T|Z|z|e|a|é|\u00a0|\u2212|ſ".split("\\|")),
                Arbitraries.integers().between(0, 1))
            .as(
                (text, place, put, cut) -> {
                  int at = place % (text.length() + 1);
                  return text.substring(0, at)
                      + put
                      + text.substring(Math.min(text.length(), at + cut));
                }));
  }

  @Example
  void whatProgramsWriteIsKnownAtOneLook() {
    FORMS.forEach(
        (text, form) -> assertThat(PlainText.formOf(plain(text))).as(text).isEqualTo(form));
  }

  @Example
  void onlyWhatJsonWritesAsItIsBecomesACell() {
    PlainTextMaker maker = new PlainTextMaker();
    List<String> texts = IntStream.range(0, 0x10000).mapToObj(code -> "a" + (char) code).toList();
    List<JsonNode> made =
        texts.stream().map(text -> maker.text(("-" + text).toCharArray(), 1, 2)).toList();
    assertThat(made.stream().map(JsonNode::textValue).toList()).isEqualTo(texts);
    assertThat(made)
        .allMatch(
            node ->
                node instanceof PlainText
                    == (!Character.isSurrogate(node.textValue().charAt(1))
                        && new TextNode(node.textValue()).toString().length() == 4));
  }

  @Property(seed = SEED, tries = 20_000)
  void aFormIsWhatTheScannersFind(@ForAll("texts") String text) {
    PlainText.Form form = PlainText.formOf(plain(text));
    String trimmed = ValueWords.trim(text);
    WrittenDate date = WrittenDate.scan(trimmed);
    switch (form) {
      case WHOLE, FRACTION -> assertThat(Numbers.form(trimmed).name()).isEqualTo(form.name());
      case DAY, MOMENT -> {
        assertThat(date.form()).isEqualTo(WrittenDate.Form.ISO);
        assertThat(date.time() == null).isEqualTo(form == PlainText.Form.DAY);
      }
      case WORDS -> {
        assertThat(date).isNull();
        assertThat(ValueWords.isFlag(trimmed) || ValueWords.isNotAvailable(trimmed)).isFalse();
      }
      case NONE -> {}
    }
    assertThat(form != PlainText.Form.NONE && ValueReader.hasTwoReadings(text)).isFalse();
  }
}
