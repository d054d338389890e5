package dev.pannier.format.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import dev.pannier.format.Zips;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.zip.Zip64Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZipTest {
  private static final String TABLE = "id,name\n1,Ann\n";
  private static final String ROW = "id=1 name=\"Ann\"";

  @TempDir Path folder;

  private List<String> read(String options, byte[] zip) {
    return new RouteReader(folder).with(options).read("t.zip", zip);
  }

  private void assertRefused(String options, byte[] zip, String... words) {
    assertThatThrownBy(() -> read(options, zip)).hasMessageContainingAll(words);
  }

  /** Overwrites a field of the first entry in the zip's directory. */
  private static byte[] stating(byte[] zip, int offset, int value) {
    int directory = new String(zip, ISO_8859_1).indexOf("PK\1\2");
    return ByteBuffer.wrap(zip.clone())
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(directory + offset, value)
        .array();
  }

  @Test
  void readsItsOneDataFileAndNamesTheOthers() {
    RouteReader reader = new RouteReader(folder);
    byte[] zip =
        Zips.of(
            "out/",
            "",
            "out/a.csv",
            TABLE,
            "__MACOSX/out/._a.csv",
            "\0\5",
            ".DS_Store",
            "\0",
            "README.txt",
            "Hello",
            "terms.pdf",
            "%PDF");
    assertThat(reader.read("t.zip", zip)).containsExactly(ROW);
    assertThat(reader.remarks).singleElement().asString().contains("not README.txt, terms.pdf");
  }

  @Test
  void aDeadLetterNamesItsMember() {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.fileRoute("t", "member: '*.csv'", "primary_key: id");
    project.drop(
        "t", "t.zip", Zips.of("a.csv", "id,n\n1,1\n2,2\n", "b.csv", "id,n\n3,3,3\n,4\n1,5\n"));
    project.expect(3, "run");
    assertThat(String.join("\n", project.rows("select reason from pannier.queue")))
        .contains(
            "t.zip:2: in a.csv, a later record, in b.csv, on line 4,",
            "t.zip:2: in b.csv, ",
            "t.zip:3: in b.csv, the key field")
        .doesNotContain("in b.csv, in");
  }

  @Test
  void doesNotGuessAmongSeveralOrNone() {
    byte[] zip = Zips.of("a.csv", TABLE, "b.csv", TABLE);
    assertRefused("", zip, "several data files: a.csv, b.csv", "member");
    assertRefused("member: c.csv", zip, "matches member 'c.csv'", "a.csv, b.csv");
    assertRefused("", Zips.of("a.bin", TABLE), "no data file", "a.bin");
    assertRefused("", Zips.of(), "It is empty");
    assertRefused("", Zips.of("a.csv", TABLE, "b.zip", "PK"), "several data files: a.csv, b.zip");
    assertThat(read("format: csv", Zips.of("a.bin", TABLE, "about.json", "{}")))
        .containsExactly(ROW);
  }

  @Test
  void matchesMembersInAnyCaseAndFolder() {
    byte[] zip = Zips.of("x/A_2.CSV", "NAME,Id\nBo,2\n", "a_1.csv", TABLE, "b.csv", "other\n1\n");
    for (String glob : List.of("a_*.csv", "**/a_*.csv")) {
      RouteReader reader = new RouteReader(folder).with("member: '" + glob + "'");
      assertThat(reader.read("t.zip", zip)).containsExactly(ROW, "id=2 name=\"Bo\"");
      assertThat(reader.spelling().fields()).containsExactly("id", "name");
    }
    assertThat(read("member: x/*", zip)).containsExactly("id=2 name=\"Bo\"");
  }

  @Test
  void membersShareOneSpelling() {
    byte[] zip =
        Zips.of(
            "1.csv", "day;price\n13/04/2026;1,5\n",
            "2.csv", "day;price\n03/04/2026;6,718\n",
            "3.csv", "day,price\n04/04/2026,7\n");
    assertThat(read("member: '*'", zip))
        .containsExactly(
            "day=2026-04-13 price=1.5", "day=2026-04-03 price=6.718", "day=2026-04-04 price=7");
  }

  @Test
  void refusesMembersThatDoNotBelongTogether() {
    String all = "member: '*'";
    assertRefused(
        all,
        Zips.of("1.csv", "id,day\n1,13/04/2026\n", "2.csv", "id,day\n2,04/13/2026\n"),
        "1.csv and 2.csv have day and month the other way round in column 'day'");
    assertRefused(
        all,
        Zips.of("1.csv", "id;price\n1;1,5\n", "2.csv", "id;price\n2;2.5\n"),
        "different decimal marks in column 'price'");
    assertRefused(
        all, Zips.of("1.csv", TABLE, "2.csv", "id,city\n2,Rome\n"), "only one has 'name'");
    assertRefused(all, Zips.of("1.csv", TABLE, "2.json", "[{\"id\":2}]"), "different formats");
  }

  @Test
  void namesTheMemberOfAFaultOrADeadLetter() {
    assertRefused("", Zips.of("in/a.csv", TABLE + "2,\"Bo\n"), "t.zip/in/a.csv:3: a quote");
    assertThat(read("", Zips.of("a.csv", TABLE + "2,Bo,7\n3,Cy\n")))
        .contains("3: in a.csv, the row has 3 fields where the header has 2");
  }

  @Test
  void refusesDamage() {
    byte[] zip = Zips.of("a.csv", TABLE);
    assertRefused("", Arrays.copyOf(zip, zip.length - 30), "t.zip: the zip is damaged, cut off");
    assertRefused("", stating(zip, 16, 7), "t.zip/a.csv: the compressed data is damaged");
    assertRefused("", stating(zip, 24, 9), "t.zip/a.csv: the compressed data is damaged");
    assertRefused("", stating(zip, 8, 1 | 8 << 16), "t.zip/a.csv: it has a password");
    assertRefused("", stating(zip, 8, 14 << 16), "rare method");
  }

  @Test
  void holdsTheLimitsForWhatItUnpacksTo() {
    assertRefused("", stating(Zips.of("a.csv", TABLE), 24, -2), "unpacks past the limit");
    assertRefused("", Zips.of("a.csv", TABLE + "x".repeat(17 << 20)), "limit of 16 MB");
    assertRefused("", Zips.of("a.xlsx", "PK\3\4" + "x".repeat(20 << 20)), "100 times");
  }

  @Test
  void refusesMoreFilesThanItCanList() {
    Object[] files =
        IntStream.range(0, 200)
            .mapToObj(index -> index % 2 == 0 ? "x".repeat(60_000) + index : "")
            .toArray();
    assertRefused("", Zips.of(files), "list of files is larger than the limit");
  }

  @Test
  void refusesAPathOutsideItself() {
    for (String name : List.of("../a.csv", "x/../../a.csv", "/etc/a.csv", "C:\\a.csv", "..\\a")) {
      assertRefused("member: b.csv", Zips.of(name, TABLE, "b.csv", TABLE), "outside the zip");
    }
  }

  @Test
  void readsZip64AndNamesThatAreNotUtf8() {
    assertThat(read("", Zips.written(zip -> zip.setUseZip64(Zip64Mode.Always), "a.csv", TABLE)))
        .containsExactly(ROW);
    byte[] old = Zips.written(zip -> zip.setEncoding("IBM437"), "Umsätze.csv", TABLE);
    assertThat(read("member: umsätze.csv", old)).containsExactly(ROW);
  }
}
