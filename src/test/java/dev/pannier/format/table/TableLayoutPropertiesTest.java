package dev.pannier.format.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.error.Failure;
import dev.pannier.format.RouteReader;
import dev.pannier.record.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.commons.io.file.PathUtils;

/** Every line of a file ends as a record, a dead letter, the header, or a line that is named. */
class TableLayoutPropertiesTest {
  private static final Pattern REMEDY = Pattern.compile("Set (header to|\\w+: \\d+)");
  private static final Pattern SKIPPED =
      Pattern.compile("lines? (\\d+)(?: to (\\d+))? \\w+ skipped");
  private static final List<String> TITLES =
      List.of(
          "Sales export",
          "Statement for January, all shops",
          "Account:|DE02 1203",
          "Exported:|2026-02-04",
          "Opening balance|10.00",
          "Period|2026-01-01|2026-01-31");
  private static final List<String> NOTES =
      List.of(
          "These figures are for information, and may change.",
          "Downloaded on 1 February 2026",
          "Source: Example Ltd",
          "__________",
          "* provisional",
          "(12 rows)",
          "Closing balance|22.50",
          "Total|99.5",
          "Printed:|2026-02-04");

  /** A table as an export writes it, and what it holds. */
  private static final class Export {
    final List<String> lines = new ArrayList<>();
    final List<String> records = new ArrayList<>();
    final List<Long> damaged = new ArrayList<>();
    final List<String> names = new ArrayList<>(List.of("id", "name", "amount", "day"));
    final Random random;
    final String delimiter;
    final boolean padded;
    long headerLine;

    Export(Random random) {
      this.random = random;
      delimiter = pick(List.of(",", ";", "\t"));
      padded = random.nextBoolean();
      Collections.rotate(names, random.nextInt(names.size()));
      if (dress(TITLES, 3) && random.nextBoolean()) {
        lines.add("");
      }
      boolean ragged = random.nextInt(4) == 0;
      if (random.nextInt(5) > 0) {
        lines.add(String.join(delimiter, names) + (ragged ? delimiter : ""));
        headerLine = lines.size();
      }
      int count = pick(List.of(2, 3, 5, 8, 13, 21, 320));
      for (int id = 1; id <= count; id++) {
        addRecord(id, ragged && random.nextBoolean());
        if (id > 2 && id < count && random.nextInt(30) == 0) {
          lines.add(lines.get(lines.size() - 1) + delimiter + "x" + delimiter + "y");
          damaged.add((long) lines.size());
        }
      }
      if (random.nextBoolean()) {
        lines.add(padded ? delimiter.repeat(3) : "");
      }
      dress(NOTES, 4);
    }

    private void addRecord(int id, boolean trailingDelimiter) {
      String name = pick(List.of("Ann", "Bo Lee", "Zoë", "Lee, Jo", "Total Energies"));
      String amount = (1 + random.nextInt(900)) + ".25";
      int day = 13 + random.nextInt(15);
      boolean german = delimiter.equals(";");
      records.add("amount=%s day=2026-01-%d id=%d name=\"%s\"".formatted(amount, day, id, name));
      List<String> cells =
          names.stream()
              .map(
                  column ->
                      switch (column) {
                        case "id" -> String.valueOf(id);
                        case "name" -> name;
                        case "amount" -> german ? amount.replace('.', ',') : amount;
                        default -> german ? day + ".01.2026" : "2026-01-" + day;
                      })
              .toList();
      lines.add(written(cells) + (trailingDelimiter ? delimiter : ""));
    }

    private boolean dress(List<String> choices, int most) {
      int count = random.nextInt(most + 1);
      for (int index = 0; index < count; index++) {
        List<String> cells = List.of(pick(choices).split("\\|", -1));
        lines.add(written(cells) + (padded ? delimiter.repeat(4 - cells.size()) : ""));
      }
      return count > 0;
    }

    private String written(List<String> cells) {
      return cells.stream()
          .map(cell -> cell.contains(delimiter) ? '"' + cell + '"' : cell)
          .collect(joining(delimiter));
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }

  @Property(seed = "13", tries = 600, shrinking = ShrinkingMode.OFF)
  void aFileLoadsRightlyAtOnceOrByTheRemediesThatItIsGiven(@ForAll Random random)
      throws IOException {
    Export export = new Export(random);
    String text = String.join(random.nextBoolean() ? "\n" : "\r\n", export.lines);
    Path folder = Files.createTempDirectory("layout");
    try {
      RouteReader reader = new RouteReader(folder);
      if (random.nextBoolean()) {
        reader.keyedBy("id");
      }
      if (random.nextBoolean()) {
        reader.csv("id,name,amount,day\n1,Ann,2.5,2026-01-31\n");
      }
      List<String> shown = readWithRemedies(reader, text, export.names);
      assertThat(shown.stream().filter(line -> line.startsWith("amount=")))
          .as(text)
          .containsExactlyElementsOf(export.records);
      assertThat(shown).as(text).hasSize(export.records.size() + export.damaged.size());
      assertThat(accountedLines(reader, export)).as(text).containsAll(filledLines(export));
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private static List<String> readWithRemedies(
      RouteReader reader, String text, List<String> names) {
    List<String> options = new ArrayList<>();
    while (true) {
      try {
        reader.remarks.clear();
        return reader.csv(text);
      } catch (Failure refusal) {
        String context = options + " " + refusal.getMessage() + "\n" + text;
        Matcher remedy = REMEDY.matcher(String.valueOf(refusal.getMessage()));
        assertThat(remedy.find()).as(context).isTrue();
        String option = remedy.group(1).equals("header to") ? "header: " + names : remedy.group(1);
        assertThat(options).as(context).doesNotContain(option);
        options.add(option);
        reader.with(String.join(", ", options));
      }
    }
  }

  private static List<Long> accountedLines(RouteReader reader, Export export) {
    List<Long> lines = new ArrayList<>(List.of(export.headerLine));
    for (Entry entry : reader.entries) {
      lines.add(
          entry instanceof Entry.Received record
              ? record.line()
              : ((Entry.Unreadable) entry).line());
    }
    for (String remark : reader.remarks) {
      Matcher skipped = SKIPPED.matcher(remark);
      if (skipped.find()) {
        String last = skipped.group(skipped.group(2) == null ? 1 : 2);
        LongStream.rangeClosed(Long.parseLong(skipped.group(1)), Long.parseLong(last))
            .forEach(lines::add);
      }
    }
    return lines;
  }

  private static List<Long> filledLines(Export export) {
    return LongStream.rangeClosed(1, export.lines.size())
        .filter(line -> !export.lines.get((int) line - 1).replace(export.delimiter, "").isEmpty())
        .boxed()
        .toList();
  }
}
