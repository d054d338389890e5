package dev.pannier.format.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkbookMergesTest {
  private static final String PLAN_AND_ACTUAL =
      "actual_cost=4 actual_units=3 plan_cost=2 plan_units=1 region=\"North\"";

  @TempDir Path folder;
  private RouteReader reader;

  @BeforeEach
  void createReader() {
    reader = new RouteReader(folder);
  }

  @Test
  void aMergedValueIsInEachOfItsCells() {
    assertThat(
            read(
                new TestWorkbook("r|a|b", "North|1|", "hidden|2|3", "|4|5")
                    .merge("A2:A3", "B2:C2")))
        .containsExactly("a=1 b=1 r=\"North\"", "a=2 b=3 r=\"North\"", "a=4 b=5 r=null");
  }

  @Test
  void aRangeAddsNoRowsAndNoColumns() {
    assertThat(read(new TestWorkbook("id|a|b", "1|7", "2").merge("B2:XFD1048576")))
        .containsExactly("a=7 b=7 id=1", "a=7 b=7 id=2");
  }

  @Test
  void aRangeReachesPastTheRowsThatAreSampled() {
    String[] rows =
        Stream.concat(Stream.of("r|n", "North|1"), Stream.generate(() -> "|1").limit(300))
            .toArray(String[]::new);
    assertThat(read(new TestWorkbook(rows).merge("A2:A302")))
        .hasSize(301)
        .containsOnly("n=1 r=\"North\"");
  }

  @Test
  void cellsThatAreMergedOnlyForRoomStayOneColumnAndOneRecord() {
    assertThat(
            read(
                new TestWorkbook("name||n", "Ann||1", "", "Bo||2")
                    .merge("A1:B1", "A2:B3", "C2:C3", "A4:B4")))
        .containsExactly("n=1 name=\"Ann\"", "n=2 name=\"Bo\"");
  }

  @Test
  void twoHeaderRowsAreJoinedBelowATitle() {
    TestWorkbook book =
        new TestWorkbook("Budget", "Region|Plan||Actual", "|Units|Cost|Units|Cost", "North|1|2|3|4")
            .merge("A1:E1", "A2:A3", "B2:C2", "D2:E2");
    assertThat(read(book)).containsExactly(PLAN_AND_ACTUAL);
    assertThat(reader.remarks)
        .contains("2: the merged rows from here to line 3 are taken as one header");
    assertThat(read(book)).containsExactly(PLAN_AND_ACTUAL);
    reader = new RouteReader(folder).keyedBy("region");
    assertThat(read(book)).containsExactly(PLAN_AND_ACTUAL);
    reader = new RouteReader(folder).with("header_row: 2");
    assertThat(read(book)).containsExactly(PLAN_AND_ACTUAL);
    reader = new RouteReader(folder).with("header_row: 3");
    assertThat(read(book)).containsExactly("cost=2 cost_2=4 region=\"North\" units=1 units_2=3");
  }

  @Test
  void aNameBesideTheGroupsNeedNotBeMerged() {
    assertThat(read(groupsOnly())).containsExactly(PLAN_AND_ACTUAL);
    reader = new RouteReader(folder);
    assertThat(
            read(
                new TestWorkbook("r|Sales||Cost", "|2025|2026|2025|2026", "N|1|2|3|4")
                    .merge("B1:C1", "D1:E1")))
        .containsExactly("cost_2025=3 cost_2026=4 r=\"N\" sales_2025=1 sales_2026=2");
  }

  @Test
  void threeHeaderRowsAreJoined() {
    assertThat(
            read(
                new TestWorkbook("r|2026", "|Plan||Actual", "|n|m|n", "N|1|2|3")
                    .merge("A1:A3", "B1:D1", "B2:C2")))
        .singleElement()
        .asString()
        .containsPattern("2026_actual_n=3 _?2026_plan_m=2 _?2026_plan_n=1 r=\"N\"");
  }

  @Test
  void namesThatEarlierFilesOrTheKeyHaveSettledStay() {
    read(new TestWorkbook("Region|Units|Cost|Units|Cost", "South|5|6|7|8"));
    assertThat(read(groupsOnly()))
        .containsExactly("cost=2 cost_2=4 region=\"North\" units=1 units_2=3");
    reader = new RouteReader(folder).keyedBy("id");
    assertThat(
            read(
                new TestWorkbook("Shop||Sales", "id|name|n|sum", "1|A|2|3")
                    .merge("A1:B1", "C1:D1")))
        .containsExactly("id=1 n=2 name=\"A\" sum=3");
  }

  @Test
  void aTitleOrADetailIsNoPartOfTheHeader() {
    assertThat(
            read(new TestWorkbook("Sales", "By:|Ann", "id|a|b", "1|2|3").merge("A1:C1", "B2:C2")))
        .containsExactly("a=2 b=3 id=1");
  }

  @Test
  void aRecordIsNoPartOfTheHeader() {
    assertThat(read(new TestWorkbook("name||n", "Ann|Lee|1").merge("A1:B1")))
        .containsExactly("n=1 name=\"Ann\" name_2=\"Lee\"");
    reader = new RouteReader(folder);
    assertThat(read(new TestWorkbook("r|a|b", "North|shut", "|x|y").merge("A2:A3", "B2:C2")))
        .containsExactly("a=\"shut\" b=\"shut\" r=\"North\"", "a=\"x\" b=\"y\" r=\"North\"");
  }

  @Test
  void aRowThatMayBeEitherIsRefusedWithBothRemedies() {
    TestWorkbook book = new TestWorkbook("p||q", "a|b|c|d", "e|f|g|h").merge("A1:B1", "C1:D1");
    assertThatThrownBy(() -> read(book))
        .hasMessageContainingAll("t.xlsx:2", "header_row: 2", "header_row: 1");
    reader.with("header_row: 2");
    assertThat(read(book)).containsExactly("a=\"e\" b=\"f\" c=\"g\" d=\"h\"");
    reader = new RouteReader(folder).with("header_row: 1");
    assertThat(read(book)).hasSize(2).startsWith("p=\"a\" p_2=\"b\" q=\"c\" q_2=\"d\"");
  }

  @Test
  void totalsWithAMergedLabelAreStillNoticed() {
    TestWorkbook book = new TestWorkbook("r|s|n", "North|A|5", "Total||5").merge("A3:B3");
    assertThatThrownBy(() -> read(book)).hasMessageContainingAll("t.xlsx:3", "skip_footer");
    reader.with("skip_footer: 1");
    assertThat(read(book)).containsExactly("n=5 r=\"North\" s=\"A\"");
  }

  @Test
  void aMergedNoteBelowTheDataIsSkipped() {
    TestWorkbook book =
        new TestWorkbook("r|s|n", "North|A|5", "|B|6", "", "All figures are provisional.");
    assertThat(read(book.merge("A2:A3", "A5:C7")))
        .containsExactly("n=5 r=\"North\" s=\"A\"", "n=6 r=\"North\" s=\"B\"");
  }

  @Test
  void theRouteMayGiveTheNames() {
    reader.with("header: [r, s, n]");
    assertThat(read(new TestWorkbook("North|A|5", "|B|6").merge("A1:A2")))
        .containsExactly("n=5 r=\"North\" s=\"A\"", "n=6 r=\"North\" s=\"B\"");
    reader = new RouteReader(folder).keyedBy("r").with("header: [r, a, b, c, d], header_row: 1");
    assertThat(read(groupsOnly())).containsExactly("a=1 b=2 c=3 d=4 r=\"North\"");
  }

  private static TestWorkbook groupsOnly() {
    return new TestWorkbook("|Plan||Actual", "Region|Units|Cost|Units|Cost", "North|1|2|3|4")
        .merge("B1:C1", "D1:E1");
  }

  private List<String> read(TestWorkbook book) {
    return reader.read("t.xlsx", book.bytes());
  }
}
