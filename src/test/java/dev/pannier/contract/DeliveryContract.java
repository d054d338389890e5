package dev.pannier.contract;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Files that come twice, grow, are cut off, or fail and are tried again. */
interface DeliveryContract extends Contract {
  String VALUES = "select id, v from t order by id";
  String FILES_HELD = "select record ->> 'file' from pannier.queue order by id";

  @Test
  default void aCopyOfAKeylessFileAddsNothingUnlessItIsMeantTo() {
    route("");
    drop("sales.csv", "amount", "5");
    drop("sales (1).csv", "amount", "5");
    assertThat(run(3)).contains("the earlier sales.csv", "--full");
    assertRows("select amount from t", "5");

    drop("sales (1).csv", "amount", "5");
    project().expect(0, "run", "--full");
    drop("monday.csv", "amount", "5");
    project().expect(0, "run", "--as-of", "2026-01-05");
    assertRows("select amount from t", "5", "5", "5");
  }

  @Test
  default void aFileMayReturnToAnEarlierState() {
    route("primary_key: id");
    project().fileRoute("keyless", "extract: full");
    int day = 0;
    for (String name : new String[] {"mon.csv", "sun.csv", "mon.csv"}) {
      drop(name, "id,v", "1," + name);
      project().drop("keyless", ++day + ".csv", "v\n" + name + "\n");
      run();
    }
    assertRows(VALUES, "1|mon.csv");
    assertRows("select v from keyless", "mon.csv");
  }

  @Test
  default void aDateFarAheadThatIsLoadedMakesNoFileLate() {
    datedRoute("primary_key: id");
    drop("2026-01-02.csv", "id,v", "1,early");
    run();
    sql("update pannier.files set dated_at = now() + interval '200 days'");
    drop("2026-01-03.csv", "id,v", "1,right");
    run();
    assertRows(VALUES, "1|right");
  }

  @Test
  default void aGrownFileIsReadAgainBeneathLaterOnes() throws IOException {
    route("primary_key: id\nextract: delta\ntargets: {t: {strategy: mirror}}");
    try (OutputStream writer = append(project().drop("t", "1.csv", "v,id\na,1\nb,2"))) {
      run();
      drop("2.csv", "v,id", "newer,1");
      run();
      writer.write("5\nc,3\n".getBytes(UTF_8));
    }
    assertThat(run(3)).contains("last key cut short");
    assertRows(VALUES, "1|newer", "3|c", "25|b");
    assertThat(run(0)).doesNotContain("grown");
  }

  @Test
  default void aGrownKeylessFileFailsUntilItHoldsOnlyWhatIsNew() throws IOException {
    project().fileRoute("t", "archive: rename", "");
    try (OutputStream writer = append(project().drop("t", "a.csv", "n\n1\n"))) {
      run();
      writer.write("2\n".getBytes(UTF_8));
    }
    assertThat(run(1)).contains("a.csv has grown since its first 1 record");
    project().expect(1, "queue", "retry");
    project().write("inbox/t/failed/a.csv", "n\n2\n");
    project().expect(0, "queue", "retry");
    assertRows("select n from t order by n", "1", "2");
    assertRows(FILES_HELD);
  }

  @Test
  default void aFileThatLooksCutOffNeitherDeletesNorShortens() {
    route("primary_key: id\nextract: full\ntargets: {t: {strategy: mirror}}");
    drop("1.csv", "id,v", "1,5", "2,123955", "3,7.50");
    project().drop("t", "2.csv", "id,v\n1,5\n2,123955");
    assertThat(run(1)).contains("2.csv looks cut off", "delete 1 record");
    project().drop("t", "2.csv", "id,v\n1,5\n3,7.5\n2,123");
    assertThat(run(1)).contains("beginning of the stored one");
    project().drop("t", "2.csv", "id,v\n1,6\n2,123955\n3,7.5");
    run();
    drop("3.csv", "id,v", "1,6", "2,123955");
    project().drop("t", "4.csv", "id,v\n1,6");
    project().expect(0, "run", "--allow-deletes");
    assertRows(VALUES, "1|6");
  }

  @Test
  default void aFailedFileIsADeadLetterThatARetryLoadsBeneathLaterFiles() {
    route("primary_key: id");
    drop("1.csv", "id,v", "1,a", "2,a");
    project().drop("t", "2.csv", "id,v\n1,é\n2,é\n3,é\n".getBytes(ISO_8859_1));
    project().drop("t", "3.csv", "id,v\n3,ü\n".getBytes(ISO_8859_1));
    run(1);
    drop("4.csv", "id,v", "1,newer");
    run();
    assertRows(FILES_HELD, "failed/2.csv", "failed/3.csv");
    assertThat(project().expect(1, "queue", "retry")).contains("encoding");
    assertRows("select attempts from pannier.queue", "2", "2");

    project().fileRoute("t", "encoding: windows-1252", "primary_key: id");
    project().expect(0, "queue", "retry");
    assertRows(VALUES, "1|newer", "2|é", "3|ü");
    assertRows(FILES_HELD);
    assertThat(project().folder().resolve("inbox/t/failed")).isEmptyDirectory();
  }

  @Test
  default void aRetryThatALaterFileMayContradictNeedsADate() {
    route("primary_key: id");
    drop("1.csv", "id,v,w", "1,a,x");
    drop("2.csv", "id,v", "1,b");
    drop("1 again.csv", "id,v,w", "1,a,x");
    run(1);
    assertThat(project().expect(1, "queue", "retry")).contains("--allow-deletes");
    Matcher remedy =
        Pattern.compile("--as-of (\\S+)")
            .matcher(project().expect(1, "queue", "retry", "--allow-deletes"));
    assertRows(VALUES, "1|a");

    assertThat(remedy.find()).isTrue();
    project().expect(0, "queue", "retry", "--allow-deletes", "--as-of", remedy.group(1));
    assertRows(VALUES, "1|b");
    project().expect(2, "queue", "retry", "--full");
  }

  @Test
  default void aMendedFileEndsItsEntryButOverwritesNoLaterOne() {
    route("primary_key: id");
    drop("a.csv", "id,v", "\"1,a");
    drop("b.csv", "id,v", "1,newer");
    run(1);
    drop("a.csv", "id,v", "1,a", "2,a");
    assertThat(run(1)).contains("a.csv first came before b.csv");
    drop("a.csv", "id,v", "2,a");
    run();
    assertRows(VALUES, "1|newer", "2|a");
    assertRows(FILES_HELD);

    drop("a.csv", "id,v", "\"3,lost");
    run(1);
    drop("a.csv", "id,v", "4,next");
    run();
    assertThat(project().rows(FILES_HELD)).hasSize(1);
  }

  @Test
  default void aRetriedFileReplacesOnlyPartitionsThatNoLaterFileWrote() {
    String route = "primary_key: id\nextract: partition\npartition_by: shop";
    route(route);
    project().drop("t", "1.csv", "id,shop,v\n1,a,é\n".getBytes(ISO_8859_1));
    project().drop("t", "2.csv", "id,shop,v\n2,b,é\n".getBytes(ISO_8859_1));
    drop("3.csv", "id,shop,v", "3,b,newer");
    run(1);
    project().fileRoute("t", "encoding: windows-1252", route);
    project().expect(1, "queue", "retry");
    assertRows(VALUES, "1|é", "3|newer");
    assertRows(FILES_HELD, "failed/2.csv");
  }

  @Test
  default void aFileThatIsFoundInFailedIsHeldUntilItIsDroppedOrSuperseded() {
    route("primary_key: id\nextract: full");
    project().write("inbox/t/failed/old.csv", "\"");
    project().write("inbox/t/failed/old.csv.error.txt", "old.csv:1: a quote is never closed.\n");
    run();
    assertRows("select reason from pannier.queue", "old.csv:1: a quote is never closed.");
    project().expect(0, "queue", "drop", "--yes");
    drop("bad.csv", "\"");
    run(1);
    assertRows(FILES_HELD, "failed/bad.csv");
    drop("good.csv", "id", "1");
    run();
    assertRows(FILES_HELD);
  }

  @Test
  default void aFailedFileKeepsItsPlaceUnderAnotherName() throws IOException {
    datedRoute("primary_key: id");
    drop("2026-01-01.csv", "id,v", "1,a", "2,a");
    drop("2026-01-03.csv", "id,v", "1,newer");
    drop("undated.csv", "id,v", "1,b", "2,b");
    run(1);
    Path failed = project().folder().resolve("inbox/t/failed");
    Files.move(failed.resolve("undated.csv"), failed.resolve("2026-01-02.csv"));
    project().expect(0, "queue", "retry");
    assertRows(VALUES, "1|newer", "2|b");
    assertThat(failed).isEmptyDirectory();
  }

  private static OutputStream append(Path file) throws IOException {
    return Files.newOutputStream(file, StandardOpenOption.APPEND);
  }
}
