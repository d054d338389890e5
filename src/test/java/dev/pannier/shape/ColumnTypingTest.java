package dev.pannier.shape;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.io.Json;
import dev.pannier.record.Field;
import dev.pannier.values.ColumnStyle;
import dev.pannier.values.ColumnStyle.Content;
import dev.pannier.values.ColumnStyle.DateOrder;
import dev.pannier.values.ColumnStyle.DecimalMark;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Spelling;
import dev.pannier.values.ValueReader;
import dev.pannier.values.plain.PlainTextTest;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** The quick way for plain text only saves time, so it is held to what the slow way says. */
class ColumnTypingTest {
  private static final String SEED = "20261231";

  @Provide
  Arbitrary<List<String>> columns() {
    return PlainTextTest.texts().list().ofMinSize(1).ofMaxSize(4);
  }

  @Provide
  Arbitrary<ColumnType> statedTypes() {
    return Arbitraries.of(
            "text",
            "bigint",
            "decimal(6,2)",
            "decimal(38,20)",
            "double",
            "date",
            "timestamp",
            "boolean",
            "epoch_seconds",
            "json")
        .map(ColumnType::parse)
        .injectNull(0.5);
  }

  @Provide
  Arbitrary<ValueReader> readers() {
    return Combinators.combine(
            Arbitraries.of(ZoneOffset.UTC, ZoneId.of("Europe/Berlin")),
            Arbitraries.of(Content.class),
            Arbitraries.of(DecimalMark.class),
            Arbitraries.of("yyyy-dd-MM", "yyyy").injectNull(0.8))
        .as(
            (zone, content, mark, format) ->
                new Spelling(
                        true,
                        zone,
                        List.of(),
                        Map.of(),
                        new Spelling.Layout(
                            Map.of(
                                "a",
                                new ColumnStyle(
                                    content, DateOrder.UNKNOWN, DateOrder.DAY_FIRST, mark)),
                            ",",
                            format,
                            DecimalMark.POINT,
                            null,
                            Spelling.Layout.EDITION),
                        null)
                    .reader("a"));
  }

  @Property(seed = SEED, tries = 20_000)
  void cellsAreTypedAsTheirTextsAre(
      @ForAll("columns") List<String> texts,
      @ForAll("statedTypes") ColumnType stated,
      @ForAll("readers") ValueReader ofFile,
      @ForAll boolean fromFile,
      @ForAll boolean key,
      @ForAll @IntRange(min = 1, max = 3) int firstExtractSize) {
    ValueReader reader = fromFile ? ofFile : Spelling.json(ofFile.zone()).reader("a");
    Field field = new Field(List.of("a"), "a", "a", null, 0, 1, 0);
    ColumnTyping quick = new ColumnTyping(field, stated, key, null, null, () -> {});
    ColumnTyping slow = new ColumnTyping(field, stated, key, null, null, () -> {});
    if (!fromFile && firstExtractSize > 1) {
      Stream.of(quick, slow).forEach(typing -> typing.convert(Json.parse("1"), reader, false, 1));
    }
    // A load goes over its rows again once a type has changed.
    for (int turn = 0; turn < 2 * texts.size(); turn++) {
      int row = turn % texts.size();
      long extract = row < firstExtractSize ? 1 : 2;
      assertThat(
              Shaper.readable(
                  quick.convert(PlainTextTest.plain(texts.get(row)), reader, fromFile, extract)))
          .isEqualTo(slow.convert(new TextNode(texts.get(row)), reader, fromFile, extract));
      assertThat(quick.field()).isEqualTo(slow.field());
    }
  }
}
