package dev.pannier.add;

import static java.time.ZoneOffset.UTC;

import dev.pannier.config.PathGlob;
import dev.pannier.values.DatePattern;
import dev.pannier.values.Names;
import dev.pannier.values.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * The files whose names differ only as one delivery's does from the next.
 *
 * @param glob that matches their names
 * @param subject what is left of a name without its extension, date and numbers
 * @param datePattern how the date is written in their paths, if there is one
 * @param example the path of one of them, within the folder
 */
record FileFamily(String glob, String subject, @Nullable String datePattern, String example) {
  private static final Pattern DATE =
      Pattern.compile(
          "(?<!\\d)(?:19|20)\\d\\d([-_./]?)(?:0[1-9]|1[0-2])\\1(?:0[1-9]|[12]\\d|3[01])"
              + "([T_ -]?\\d\\d[-_.:]?\\d\\d([-_.:]?\\d\\d)?)?(?!\\d)");
  private static final String MONTH_NAME =
      "(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
          + "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";

  /** Only beside a number is such a word taken for a month. */
  private static final String MONTH =
      "(?<month>(?<!\\p{L})%s(?=[-_. ]?\\d)|(?<=\\d[-_. ]?)%1$s(?!\\p{L}))".formatted(MONTH_NAME);

  private static final String ANY_MONTH =
      "{jan{,uary},feb{,ruary},mar{,ch},apr{,il},may,jun{,e},jul{,y},aug{,ust},sep{,t,tember},oct{,ober},nov{,ember},dec{,ember}}";

  /** Words by which one delivery of a table is told from the next. */
  private static final Pattern OCCASION =
      Pattern.compile(
          MONTH_NAME
              + "|(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun|to|yester)(day)?|.?"
              + "|old|new|first|second|third|last|latest|initial|full|delta|updates?|changes|final");

  private static final Pattern VARYING = Pattern.compile(DATE + "|\\d+|" + MONTH);

  /** Unlike the digit of b2b: a number that stands apart, is last, or is as long as a year. */
  private static final Pattern SERIAL =
      Pattern.compile("(?<![\\p{L}\\d])\\d|\\d+\\P{L}*$|\\d{4}|" + MONTH);

  private static final Pattern EXTENSION = Pattern.compile("(?i)(?<=.)(\\.[^.]+)?(\\.gz)?$");

  /** Of a file that the user has named. A number before its date may be that of another branch. */
  static FileFamily ofNamed(String name) {
    String stem = stemOf(name);
    int varyingFrom =
        Stream.of(DATE, SERIAL)
            .flatMap(pattern -> pattern.matcher(stem).results())
            .findFirst()
            .map(MatchResult::start)
            .orElse(stem.length());
    return of(name, varyingFrom);
  }

  /** Of a file in a folder that the user has named, at this path within it. */
  static FileFamily ofListed(String path) {
    return of(path, 0);
  }

  private static FileFamily of(String path, int varyingFrom) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    String stem = stemOf(name);
    StringBuilder glob = new StringBuilder();
    List<String> words = new ArrayList<>();
    int position = 0;
    Matcher part =
        VARYING.matcher(stem).region(varyingFrom, stem.length()).useTransparentBounds(true);
    for (; part.find(); position = part.end()) {
      String fixed = stem.substring(position, part.start());
      words.add(fixed);
      glob.append(literal(fixed));
      glob.append(globOf(part));
    }
    words.add(stem.substring(position));
    glob.append(literal(name.substring(position)));
    return new FileFamily(glob.toString(), String.join(" ", words), datePatternOf(path), path);
  }

  /** Null also where `as_of` would miss the date, or take an account's number for it. */
  private static @Nullable String datePatternOf(String path) {
    Matcher date = DATE.matcher(path);
    if (!date.find()) {
      return null;
    }
    String pattern = "yyyy%1$sMM%1$sdd".formatted(date.group(1));
    // A date is not found within a longer number, so a time that is joined to it must be named.
    if (date.group(2) != null && Character.isDigit(date.group(2).charAt(0))) {
      pattern +=
          date.group(2)
              .replaceFirst("\\d\\d", "HH")
              .replaceFirst("\\d\\d", "mm")
              .replaceFirst("\\d\\d", "ss");
    }
    Value.Time own = DatePattern.of(pattern).read(date.group().substring(0, pattern.length()), UTC);
    return own != null && own.equals(DatePattern.of(pattern).find(path, UTC)) ? pattern : null;
  }

  private static String globOf(Matcher varying) {
    if (varying.group("month") != null) {
      return ANY_MONTH;
    }
    String separator = varying.group(1);
    if (separator == null) {
      return PathGlob.NUMBER;
    }
    // Only its separators tell a date from a word of the same length.
    return varying.group().replaceAll("\\d", separator.isEmpty() ? "[0-9]" : "?");
  }

  private static String stemOf(String name) {
    return EXTENSION.matcher(name).replaceFirst("");
  }

  /** One glob for all of these. */
  static String anyOf(List<String> globs) {
    return globs.size() == 1 ? globs.get(0) : "{" + String.join(",", globs) + "}";
  }

  /** Whether its glob takes in another family too, as one for any number does a date. */
  boolean overlaps(FileFamily other) {
    return !glob.equalsIgnoreCase(other.glob)
        && new PathGlob(glob).matches(FilenameUtils.getName(other.example));
  }

  /** Whether each has a word that the other lacks, as customers and suppliers do. */
  boolean isNamedUnlike(FileFamily other) {
    return !words().containsAll(other.words()) && !other.words().containsAll(words());
  }

  private List<String> words() {
    return Stream.of((hasSubject() ? Names.snake(subject) : "").split("_"))
        .filter(OCCASION.asMatchPredicate().negate())
        .toList();
  }

  /** What its subfolder is called, but for dates and numbers. */
  String place() {
    return VARYING.matcher(FilenameUtils.getPath(example)).replaceAll("");
  }

  /** Whether its names have a date or a number. */
  boolean varies() {
    return !glob.equals(ownName());
  }

  /** The glob for the example alone. */
  String ownName() {
    return literal(example);
  }

  /** Where nothing varies, the glob that also takes `orders (1).csv` after `orders.csv`. */
  String anyEnding() {
    return varies() ? glob : literal(stemOf(example)) + anyName();
  }

  FileFamily undated() {
    return new FileFamily(glob, subject, null, example);
  }

  private static String literal(String text) {
    return text.replaceAll("[\\\\*?\\[\\]{},]", "\\\\$0");
  }

  /** The glob for any name with the extension of this family's. */
  String anyName() {
    return "*" + EXTENSION.matcher(glob).results().findFirst().map(MatchResult::group).orElse("");
  }

  boolean hasSubject() {
    return subject.codePoints().filter(Character::isLetter).count() > 1;
  }
}
