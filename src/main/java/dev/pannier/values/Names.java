package dev.pannier.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.Hashing;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** How fields are named as columns, and when two spellings mean the same field. */
public final class Names {
  /** PostgreSQL cuts longer names, and every warehouse is to give the same columns. */
  public static final int MAX_BYTES = 63;

  private static final String PARENT = "parent_";
  private static final Pattern WORD_BREAK =
      Pattern.compile(
          "(?<=[\\p{Ll}\\p{Nd}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})(?!\\p{Lu}s(?!\\p{Ll}))");
  private static final Pattern NOT_WORD = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");
  private static final Pattern SPACING = Pattern.compile("[\\s\\p{Z}_-]+");
  private static final Pattern LEVEL = Pattern.compile("\\.|__");

  private Names() {}

  /** Lower snake case. It never begins with an underscore, as Pannier's own columns do. */
  public static String snake(String field) {
    String words = WORD_BREAK.matcher(composed(field)).replaceAll(" ").toLowerCase(Locale.ROOT);
    String name = NOT_WORD.matcher(words).replaceAll(" ").strip().replace(' ', '_');
    return name.isEmpty() ? "column" : name;
  }

  /** The column for a nested field, before any clash is settled. */
  public static String column(List<String> path) {
    return fit(path.stream().map(Names::snake).collect(joining("__")));
  }

  /** The column that configuration means by a name, while no field is known for it. */
  public static String column(String written) {
    return column(levels(written));
  }

  /** The path that a name in configuration spells. */
  public static List<String> levels(String written) {
    return List.of(LEVEL.split(written, -1));
  }

  /** The field in which a child record has one of its parent's key fields. */
  public static String ofParent(String key) {
    return PARENT + column(key);
  }

  /** Whether {@link #ofParent} may have given the name. */
  public static boolean isOfParent(String name) {
    return name.startsWith(PARENT);
  }

  /** Whether a name in configuration can mean a field inside another. */
  public static boolean mayBeNested(String written) {
    return LEVEL.matcher(written).find();
  }

  /** What is left of a header when letter case and spacing are set aside. */
  public static String loose(String field) {
    String bare = SPACING.matcher(composed(field)).replaceAll("");
    return bare.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  /**
   * How closely a name in configuration means a field: 3 as the source spells it, 2 as its column
   * is named, 1 but for case and spacing, and 0 not at all.
   */
  public static int closeness(String written, List<String> path) {
    String dotted = String.join(".", path);
    if (written.equals(dotted)) {
      return 3;
    }
    if (written.equals(column(path))) {
      return 2;
    }
    String wanted = loose(written.replace("__", "."));
    String asColumn = column(path).replace("__", ".");
    return wanted.equals(loose(dotted)) || wanted.equals(loose(asColumn)) ? 1 : 0;
  }

  /** The name itself, or the first of name_2, name_3 and so on that is free. */
  public static String distinct(String name, Predicate<String> taken) {
    String candidate = name;
    for (int number = 2; taken.test(candidate); number++) {
      candidate = fit(name + "_" + number);
    }
    return candidate;
  }

  /** Cuts a long name, ending it in a hash of the whole so that long names stay distinct. */
  public static String fit(String name) {
    if (name.getBytes(UTF_8).length <= MAX_BYTES) {
      return name;
    }
    String ending = "_" + HexFormat.of().toHexDigits(Hashing.murmur3_32().hashCharsToInt(name));
    String start = name.substring(0, Math.min(MAX_BYTES, name.length()));
    while (start.getBytes(UTF_8).length + ending.length() > MAX_BYTES) {
      start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
    }
    return start + ending;
  }

  private static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** Whether one name in configuration means the same field as another, or an object around it. */
  public static boolean covers(String outer, String inner) {
    return (loose(column(inner).replace("__", ".")) + ".")
        .startsWith(loose(column(outer).replace("__", ".")) + ".");
  }
}
