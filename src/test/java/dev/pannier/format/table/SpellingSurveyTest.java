package dev.pannier.format.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpellingSurveyTest {
  @TempDir Path folder;
  private RouteReader reader;

  @BeforeEach
  void begin() {
    reader = new RouteReader(folder);
  }

  @Test
  void anyRowOrColumnSettlesTheOrderOfDates() {
    assertThat(reader.csv("a\n" + "03/04/2026\n".repeat(500) + "13/04/2026\n"))
        .startsWith("a=2026-04-03");
    assertThat(new RouteReader(folder).csv("a,b\n03/04/2026,04/13/2026\n"))
        .containsExactly("a=2026-03-04 b=2026-04-13");
  }

  @Test
  void datesWithDotsAreDayFirstUnlessTheFileShowsOtherwise() {
    assertThat(reader.csv("a\n03.04.2026\n")).containsExactly("a=2026-04-03");
    assertThat(reader.csv("a,b\n03.04.2026,04.13.2026\n"))
        .containsExactly("a=2026-03-04 b=2026-04-13");
  }

  @Test
  void earlierFilesSettleWhatAFileDoesNot() {
    assertThatThrownBy(() -> reader.csv("a\n01/01/2026\n03/04/2026\n"))
        .hasMessageContainingAll("t.csv:3", "'a'", "date_format");
    reader.csv("a\n13/04/2026\n");
    reader.csv("a\n2026-04-14\n");
    reader.read("t.json", "[]".getBytes(UTF_8));
    assertThat(reader.csv("A\n03/04/2026\n")).containsExactly("a=2026-04-03");
    assertThat(reader.csv("a\n03/04/2026\n04/13/2026\n")).startsWith("a=2026-03-04");
    assertThat(reader.csv("a\n03.04.2026\n")).containsExactly("a=2026-04-03");
  }

  @Test
  void contradictingDatesAreRefused() {
    assertThatThrownBy(() -> reader.csv("a\n13/04/2026\n04/13/2026\n"))
        .hasMessageContainingAll("line 2", "line 3");
    assertThatThrownBy(
            () -> reader.with("date_format: dd/MM/yyyy").csv("a\n03/04/2026\n04/13/2026\n"))
        .hasMessageContainingAll("t.csv:3", "date_format");
  }

  @Test
  void aDateFormatLeavesOtherColumnsAlone() {
    assertThat(reader.with("date_format: yyyyMMdd").csv("id,day\n20260131,20260131\n7,20260201\n"))
        .startsWith("day=2026-01-31 id=20260131");
    assertThat(new RouteReader(folder).with("date_format: MM/dd/yyyy").csv("a\n03/04/2026 10:00\n"))
        .containsExactly("a=2026-03-04T10:00:00Z");
  }

  @Test
  void aCommaSeparatedFileHasDecimalPointsUnlessItShowsOtherwise() {
    assertThat(reader.csv("a,b\n\"6,718\",6.718\n")).containsExactly("a=6718 b=6.718");
    assertThat(reader.csv("a,b\n\"6,718\",\"0,5\"\n")).containsExactly("a=6.718 b=0.5");
  }

  @Test
  void otherFilesNeedToBeTold() {
    assertThatThrownBy(() -> reader.csv("a;b\n1;6,718\n"))
        .hasMessageContainingAll("t.csv:2", "'b'", "decimal_mark");
    reader.csv("a;b\n1;0,5\n");
    assertThat(reader.csv("a;b\n1.200;6,718\n")).containsExactly("a=1200 b=6.718");
    assertThat(new RouteReader(folder).with("decimal_mark: '.'").csv("a;b\n1;6,718\n"))
        .containsExactly("a=1 b=6718");
  }

  @Test
  void aFileSavedAnotherWayDoesNotInheritAMarkThatItNoLongerUses() {
    reader.csv("a,b\n1,6.718\n");
    assertThatThrownBy(() -> reader.csv("a;b\n1;6,718\n")).hasMessageContaining("decimal_mark");
    assertThat(reader.csv("a;b\n1;6.718\n")).containsExactly("a=1 b=6.718");
  }

  @Test
  void codesThatLookLikeValuesStayTextInLaterFiles() {
    assertThat(reader.csv("version;code;part;ip\n1.2.10;12E3;1.100-a;192.168.100.200\n"))
        .containsExactly(
            "code=\"12E3\" ip=\"192.168.100.200\" part=\"1.100-a\" version=\"1.2.10\"");
    assertThat(reader.csv("version;code;part\n13.11.10;1E3;1.100\n"))
        .containsExactly("code=\"1E3\" part=\"1.100\" version=\"13.11.10\"");
  }

  @Test
  void strayValuesInAFirstFileArePointedOutWithoutBeingQuoted() {
    String content =
        "id,amount,zip,name\n1,5,00501,Ann\n2,about 6,10001,Bo\n3,N/A,10002,Cy\n4,8,10003,7\n";
    reader.csv(content);
    reader.csv(content);
    assertThat(reader.remarks)
        .singleElement()
        .asString()
        .startsWith("3: column 'amount' is left as text")
        .doesNotContain("about");
  }
}
