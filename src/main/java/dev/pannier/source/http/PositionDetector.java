package dev.pannier.source.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import java.util.Base64;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells whether the links or tokens of one pass hold a position: an offset or a page's number. A
 * number that may be one is taken for one, since that costs only another pass, and the other
 * mistake loses records.
 */
final class PositionDetector {
  /** A number, with the name before it if it has one. Longer numbers are IDs or times. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?<![\\p{Alnum}_])(?:([A-Za-z_]{1,40}+)[^\\p{Alnum}]{0,4})?(0|[1-9]\\d{0,8})(?!\\p{Alnum})");

  private static final Pattern BARE_NUMBER = Pattern.compile("\\d{1,9}|0+\\d{1,9}");
  private static final Pattern POSITION_NAME =
      Pattern.compile(
          ".*(offset|skip|index|position|page(number|num|no)?|start(at|row|record)?|arrayconnection)"
              + "|o|pos|from|row");
  private static final Pattern OTHER_NAME =
      Pattern.compile(".*(limit|size|perpage|version|count|maxresults)|top|first|take|v");
  private static final Pattern KEY_NAME = Pattern.compile(".*(id|key)|startingafter|since");
  private static final Pattern TIME_OR_UUID =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d([T ][\\d:.]+)?|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern ENCODED = Pattern.compile("[\\w+/-]{2,}");
  private static final Pattern HEX = Pattern.compile("(?:\\p{XDigit}{2})++");
  private static final Pattern READABLE = Pattern.compile("[\\p{Print}\\s]+");
  private static final int MOST_ENCODINGS = 2;

  private final Set<Parameter> firstSuspects = new HashSet<>();
  private boolean found;

  boolean areUsed() {
    return found || !firstSuspects.isEmpty();
  }

  /** Looks at what the next request has that this page's did not. */
  void note(Page page, Request next) {
    if (found) {
      return;
    }
    Set<Parameter> before = partsOf(page.request());
    Set<Parameter> after = partsOf(next);
    // The first link also spells out defaults, which show themselves by staying as they are.
    firstSuspects.removeAll(after);
    Set<String> lastValues =
        Parameter.inDocument(page.last()).map(Parameter::value).collect(toSet());
    Judge judge = new Judge(page, lastValues);
    List<Parameter> suspects =
        after.stream()
            .filter(part -> !before.contains(part))
            .filter(part -> judge.holdsPosition(part.name(), part.value(), MOST_ENCODINGS))
            .toList();
    if (page.number() == 1) {
      firstSuspects.addAll(suspects);
    } else {
      found = !suspects.isEmpty();
    }
  }

  /** A segment of the path is named by the one before it, as in `/page/2`. */
  private static Set<Parameter> partsOf(Request request) {
    String[] segments = request.url().getPath().split("/", -1);
    Set<Parameter> parts = new HashSet<>(Parameter.allOf(request));
    for (int at = 1; at < segments.length; at++) {
      parts.add(new Parameter(List.of(segments[at - 1]), segments[at]));
    }
    return parts;
  }

  /** Judges the values that lead on from a page, whose last record holds `lastValues`. */
  private record Judge(Page page, Set<String> lastValues) {
    boolean holdsPosition(String name, String value, int encodings) {
      if (BARE_NUMBER.matcher(value).matches()) {
        return isPosition(name, Long.parseLong(value), !lastValues.contains(value));
      }
      if (lastValues.contains(value)) {
        return false;
      }
      String text = TIME_OR_UUID.matcher(Urls.decode(value)).replaceAll(" ");
      return NUMBER.matcher(text).results().anyMatch(this::isPosition)
          || (encodings > 0
              && decodings(value).anyMatch(inner -> holdsPosition(name, inner, encodings - 1)));
    }

    private boolean isPosition(MatchResult number) {
      String name = number.group(1) == null ? "" : number.group(1);
      return isPosition(name, Long.parseLong(number.group(2)), false);
    }

    /** By its name where that tells, or else by whether it fits how far the pass has come. */
    private boolean isPosition(String written, long number, boolean inDoubt) {
      String name = ReplyField.letters(written);
      if (OTHER_NAME.matcher(name).matches()) {
        return false;
      }
      if (KEY_NAME.matcher(name).matches() && lastValues.contains(Long.toString(number))) {
        return false;
      }
      return inDoubt
          || POSITION_NAME.matcher(name).matches()
          || Math.abs(number - page.received()) <= 1
          || number == page.number()
          || number == page.number() + 1;
    }
  }

  /** The texts that a token's parts wrap in base64 or hexadecimal, as a signed token's do. */
  private static Stream<String> decodings(String token) {
    return ENCODED
        .matcher(token)
        .results()
        .map(MatchResult::group)
        .flatMap(part -> Stream.concat(fromBase64(part), fromHex(part)))
        .map(bytes -> new String(bytes, ISO_8859_1))
        .filter(text -> READABLE.matcher(text).matches());
  }

  private static Stream<byte[]> fromBase64(String part) {
    return part.length() % 4 == 1
        ? Stream.empty()
        : Stream.of(Base64.getDecoder().decode(part.replace('-', '+').replace('_', '/')));
  }

  private static Stream<byte[]> fromHex(String part) {
    return HEX.matcher(part).matches() ? Stream.of(HexFormat.of().parseHex(part)) : Stream.empty();
  }
}
