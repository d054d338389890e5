package dev.pannier.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ResavedFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aFileSavedAnotherWayOpensNoVersion(TestWarehouse warehouse) {
    TestProject project = new TestProject(folder, warehouse);
    project.fileRoute(
        "sales", "primary_key: [id, sold]\nextract: full\ntargets: {sales: {strategy: scd2}}");
    project.drop(
        "sales",
        "1.csv",
        "id,sold,amount,paid\n1200,2026-01-31,1234.5,true\n7,2026-02-03,20,false\n");
    project.drop(
        "sales",
        "2.csv",
        """
        Sales

        PAID;Amount;Sold;ID;
        TRUE;1.234,50;31.01.2026;1.200;
        FALSE;20,0;03.02.2026;7;
        """);
    project.drop(
        "sales",
        "3.tsv",
        "id\tsold\tamount\tpaid\n1200.0\t1/31/26\t1.2345E3\tTrue\n7.0\t2/3/26\t20\tFalse\n");
    project.drop(
        "sales",
        "4.jsonl",
        """
        {"id": 1200, "sold": "2026-01-31", "amount": 1234.50, "paid": true}
        {"id": "7", "sold": "2026-02-03", "amount": 21, "paid": false}
        """);
    project.run();

    project.assertRows(
        "select id, sold, amount, paid, _version from sales order by 1, 5",
        "7|2026-02-03|20|false|1",
        "7|2026-02-03|21|false|2",
        "1200|2026-01-31|1234.5|true|1");
  }

  @ParameterizedTest
  @EnumSource
  void anotherUnicodeFormIsNoChange(TestWarehouse warehouse) {
    TestProject project = new TestProject(folder, warehouse);
    project.fileRoute("t", "primary_key: id\nextract: full\ntargets: {t: {strategy: scd2}}");
    project.drop("t", "1.csv", "id,name,n\nZoe\u0308,Zoe\u0308\u00a0Lee,1\n");
    project.drop("t", "2.csv", "id,name,n\nZo\u00eb,Zo\u00eb Lee,1\n");
    project.run();
    project.assertRows("select id, name from t", "Zoe\u0308|Zoe\u0308\u00a0Lee");
    project.assertRows("select count(*) from psa.t", "1");

    project.drop("t", "3.csv", "id,name,n\nZo\u00eb,Zo\u00eb\u202fLee,1.0\n");
    project.drop("t", "4.csv", "id,name,n\nZo\u00eb,Zoe Lee,1\n");
    project.run();
    project.assertRows("select name from t order by _version", "Zo\u00eb\u202fLee", "Zoe Lee");
  }

  @Test
  void valuesKeepTheirMeaningThroughARebuild() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute(
        "t",
        "as_of: yyyy-MM-dd",
        "primary_key: id\ntargets: {t: {columns: {due: date, n: double}}}");
    String header = "id,price,born,due,zip,n\n";
    project.drop("t", "2005-01-01.csv", header + "1,$5,31/01/30,46037,=\"10001\",123456789012\n");
    project.drop(
        "t",
        "2020-01-01.csv",
        header + "2,($1.50),31/01/30,20260131,00501,1.5E+12\n3,€7,31/01/30,46037,1,1\n");
    project.expect(3, "run");
    String query = "select id, price, born, due, zip from t order by 1";
    String[] rows = {"1|5|1930-01-31|2026-01-15|10001", "2|-1.5|2030-01-31|2026-01-31|00501"};
    project.assertRows(query, rows);
    assertThat(project.rows("select reason from pannier.queue"))
        .singleElement()
        .asString()
        .contains("€7");

    project.call("rebuild", "t");
    project.assertRows(query, rows);
  }

  @Test
  void anEmptyStringIsNullAmongTimesAndStaysAmongTexts() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute("t", "primary_key: id");
    project.drop(
        "t",
        "1.jsonl",
        """
        {"id": 1, "paid": "", "name": "", "note": ""}
        {"id": 2, "paid": "2026-01-31", "name": "Bo", "note": ""}
        """);
    project.run();
    project.drop("t", "2.jsonl", "{\"id\": 3, \"paid\": 46037, \"name\": \"\", \"note\": \"x\"}");
    project.run();

    project.assertRows(
        "select paid + 1, name, note from t order by id",
        "null||",
        "2026-02-01|Bo|",
        "2026-01-16||x");
  }

  @Test
  void anAmountIsCorrectedByAnotherDecimalMark() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    for (String mark : List.of(".", ",")) {
      project.fileRoute("t", "decimal_mark: '" + mark + "'", "primary_key: id");
      project.drop("t", (int) mark.charAt(0) + ".csv", "id;price\n1;1.200 €\n");
      project.run();
    }
    project.assertRows("select price from t", "1200");
  }

  @ParameterizedTest
  @EnumSource
  void emptyStringsAloneSettleNoType(TestWarehouse warehouse) {
    TestProject project = new TestProject(folder, warehouse);
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.jsonl", "{\"id\": 1, \"paid\": \"\"}");
    project.run();
    project.drop("t", "2.jsonl", "{\"id\": 2, \"paid\": \"2026-01-31\"}");
    project.run();

    project.assertRows("select paid + 1 from t order by id", "null", "2026-02-01");
  }

  @Test
  void aPreviewReadsDatesAsTheEarlierFilesSettledThem() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute("sales", "primary_key: id");
    project.drop("sales", "1.csv", "id,sold\n1,31/01/2026\n");
    project.run();
    project.drop("sales", "2.csv", "id,sold\n2,03/04/2026\n");

    assertThat(project.expect(0, "preview", "sales")).contains("2026-04-03");
  }

  @Test
  void aTotalsRowAmongWordsIsKnownByItsSum() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute("sales", "primary_key: item");
    String rows = "item,currency,amount\ntea,EUR,2.5\nmilk,EUR,4\n";
    project.drop("sales", "1.csv", rows + "Total,EUR,6.5\n");
    project.drop("sales", "2.csv", rows + "all,Total sales,6.50\n");
    project.drop("sales", "3.csv", rows + "Total Care,EUR,3\n");

    assertThat(project.expect(1, "run")).contains("1.csv:4", "2.csv:4", "skip_footer");
    project.assertRows("select item from sales order by amount", "tea", "Total Care", "milk");
  }
}
