package dev.pannier.add;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.error.Plural;
import dev.pannier.record.RawRecord;
import dev.pannier.source.Source;
import dev.pannier.source.polled.FieldLookup;
import dev.pannier.values.Keys;
import dev.pannier.values.Names;
import dev.pannier.values.Value;
import dev.pannier.values.ValueReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds a primary key in a sample. A wrong key lets records overwrite each other, so being unique
 * is not enough: a field's name must say that it identifies these records, or there must be so many
 * of them that chance would have repeated a value.
 *
 * @param fields the key; empty if there is none to be sure of
 */
record KeyGuess(List<String> fields, Setting setting) {
  private static final String KEY = "primary_key";
  private static final String SUFFIX = "(id|uuid|guid|key|code|no|nr|num|number)";
  private static final Pattern OWN_ID = Pattern.compile("id|uuid|guid|pk|object_key");
  private static final Pattern NAMED_ID = Pattern.compile("(.+?)_?" + SUFFIX);
  private static final Pattern POSITION =
      Pattern.compile("(line|row|item|position)_?(no|nr|num|number)");
  private static final Pattern REFERENCE = Pattern.compile(".+_(id|uuid|guid|key)");
  private static final Pattern IDENTIFIER =
      Pattern.compile("(.*_)?" + SUFFIX + "|sku|isbn|ean|gtin|upc|isin|symbol|ticker");
  private static final Pattern SECOND_PART =
      Pattern.compile(IDENTIFIER + "|(.*_)?(line|position|pos|item|seq|sequence|date|day)");

  /** Where chance would give this many repeats, it gives none less than once in a hundred times. */
  private static final double CONVINCING_REPEATS = 5;

  /** Of a text, there is no telling how many values it could have had. */
  private static final int CONVINCING_TEXTS = 200;

  private static final int CONVINCING_REFERENCES = 5000;
  private static final int CONVINCING_NUMBERS = 50;

  /**
   * Judges a sample.
   *
   * @param subjects what the records may be called, such as the route's name
   */
  static KeyGuess of(Source.Sample sample, List<String> subjects) {
    int size = sample.records().size();
    List<String> names = size == 0 ? List.of() : sample.records().get(0).names();
    Map<String, List<String>> unique = new LinkedHashMap<>();
    for (String name : names) {
      if (IDENTIFIER.matcher(Names.snake(name)).matches() || isOwn(name, subjects)) {
        List<String> values = valuesOf(name, sample);
        if (Set.copyOf(values).size() == size) {
          unique.put(name, values);
        }
      }
    }
    String evidence = "unique in the " + Plural.count(size, "record") + " sampled";
    Optional<String> own =
        Stream.concat(
                unique.keySet().stream()
                    .filter(name -> OWN_ID.matcher(Names.snake(name)).matches()),
                unique.keySet().stream().filter(name -> isOwn(name, subjects)))
            .findFirst();
    if (own.isPresent()) {
      return found(List.of(own.get()), "named like a key, and " + evidence);
    }
    if (!unique.isEmpty()
        && isBeyondChance(names.get(0), unique.getOrDefault(names.get(0), List.of()))
        && !isOfOneDay(sample)) {
      return found(names.subList(0, 1), "the first field, and " + evidence);
    }
    if (names.size() > 1 && isPair(names.get(0), names.get(1), sample)) {
      return found(names.subList(0, 2), "together " + evidence);
    }
    String doubt =
        size == 0
            ? "there is no record to judge by"
            : unique.isEmpty()
                ? "no field is both named like a key and unique"
                : "this is " + evidence + ", which may be chance";
    return new KeyGuess(
        List.of(),
        Setting.suggested(
            KEY,
            unique.keySet().stream().findFirst().map(Yaml::text).orElse("FIELD"),
            doubt + ". Without a key, a changed record is not matched with its earlier version"));
  }

  /** The key of each record. */
  Stream<List<String>> valuesIn(Source.Sample sample) {
    List<List<String>> parts = fields.stream().map(field -> valuesOf(field, sample)).toList();
    return IntStream.range(0, parts.isEmpty() ? 0 : sample.records().size())
        .mapToObj(row -> parts.stream().map(part -> part.get(row)).toList());
  }

  private static KeyGuess found(List<String> fields, String evidence) {
    return new KeyGuess(fields, Setting.of(KEY, Yaml.list(fields), evidence));
  }

  /** As `id` is, and `OrderID` of orders. Of order lines, neither that nor `line_no` is. */
  private static boolean isOwn(String field, List<String> subjects) {
    String name = Names.snake(field);
    if (OWN_ID.matcher(name).matches()) {
      return true;
    }
    Matcher parts = NAMED_ID.matcher(name);
    if (!parts.matches() || POSITION.matcher(name).matches()) {
      return false;
    }
    String records =
        "((all|daily|dim|export)_)?%s(y|ies|e?s|ys)?(_(export|list))?"
            .formatted(Pattern.quote(parts.group(1).replaceFirst("y$", "")));
    return subjects.stream().anyMatch(subject -> Names.snake(subject).matches(records));
  }

  /** In one day's prices a symbol is unique, and yet the next day's are other records. */
  private static boolean isOfOneDay(Source.Sample sample) {
    return timeFields(sample).anyMatch(name -> Set.copyOf(valuesOf(name, sample)).size() == 1);
  }

  /** The fields in which the first record has a date or a time. */
  private static Stream<String> timeFields(Source.Sample sample) {
    RawRecord first = sample.records().get(0);
    return first.names().stream()
        .filter(
            name ->
                sample.spelling().reader(name).infer(FieldLookup.find(first, name))
                    instanceof Value.Time);
  }

  /** The values as keys are compared, or none if any record lacks a single one. */
  private static List<String> valuesOf(String field, Source.Sample sample) {
    ValueReader reader = sample.spelling().reader(field);
    List<String> values = new ArrayList<>();
    for (RawRecord record : sample.records()) {
      JsonNode value = FieldLookup.find(record, field);
      String part = value.isValueNode() ? Keys.part(value, () -> reader) : null;
      if (part == null) {
        return List.of();
      }
      values.add(part);
    }
    return values;
  }

  private static boolean isBeyondChance(String field, List<String> values) {
    if (!values.stream().allMatch(KeyGuess::isWholeNumber)) {
      boolean mayRefer = REFERENCE.matcher(Names.snake(field)).matches();
      return values.size() >= (mayRefer ? CONVINCING_REFERENCES : CONVINCING_TEXTS);
    }
    LongSummaryStatistics numbers = values.stream().mapToLong(Long::parseLong).summaryStatistics();

    double range = numbers.getMax() - (double) numbers.getMin() + 1;
    // A few numbers in a row are also what the first rows of any list of details refer to.
    return numbers.getCount() >= CONVINCING_NUMBERS
        && pairsAmong(numbers.getCount()) / range >= CONVINCING_REPEATS;
  }

  private static boolean isWholeNumber(String value) {
    return value.matches("\\d{1,18}");
  }

  /** Whether two fields are unique together, though each repeats so often that they need not be. */
  private static boolean isPair(String first, String second, Source.Sample sample) {
    List<String> firsts = valuesOf(first, sample);
    List<String> seconds = valuesOf(second, sample);
    int size = sample.records().size();
    return IDENTIFIER.matcher(Names.snake(first)).matches()
        && SECOND_PART.matcher(Names.snake(second)).matches()
        && equalPairs(firsts) * equalPairs(seconds) / pairsAmong(size) >= CONVINCING_REPEATS
        && IntStream.range(0, size)
                .mapToObj(row -> List.of(firsts.get(row), seconds.get(row)))
                .distinct()
                .count()
            == size;
  }

  private static double equalPairs(List<String> values) {
    return values.stream().collect(groupingBy(value -> value, counting())).values().stream()
        .mapToDouble(KeyGuess::pairsAmong)
        .sum();
  }

  private static double pairsAmong(long count) {
    return count * (count - 1.0) / 2;
  }
}
