package dev.pannier.config;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * The glob of `include` or `member`, which matches paths in any letter case. The JDK's globs cannot
 * say "a number of any length and nothing else", so this has Bash's way to say it too. It follows
 * all ways to match at once, where a regular expression may backtrack for ever.
 */
public final class PathGlob {
  public static final String NUMBER = "+([0-9])";

  private static final Pattern TOKEN =
      Pattern.compile("(?s)" + Pattern.quote(NUMBER) + "|\\*\\*|\\[[^]/]+]|\\\\.|.");
  private static final IntPredicate IN_NAME = character -> character != '/';

  /** A part of a glob. */
  private interface Part {
    /** The positions in the path at which it can end, given those at which it can start. */
    BitSet ends(int[] path, BitSet starts);
  }

  private final Part whole;

  /**
   * @throws PatternSyntaxException if it is no glob
   */
  public PathGlob(String written) {
    whole = parse(written, TOKEN.matcher(folded(written)), false);
  }

  /** Reads to the end of the glob, or to that of the braces. */
  private static Part parse(String written, Matcher tokens, boolean inBraces) {
    List<Part> choices = new ArrayList<>();
    List<Part> parts = new ArrayList<>();
    while (tokens.find()) {
      String token = tokens.group();
      if (inBraces && (token.equals(",") || token.equals("}"))) {
        choices.add(inTurn(List.copyOf(parts)));
        parts.clear();
        if (token.equals("}")) {
          return anyOf(choices);
        }
        continue;
      }
      parts.add(
          switch (token) {
            case NUMBER -> number();
            case "**" -> repeated(character -> true);
            case "*" -> repeated(IN_NAME);
            case "?" -> one(IN_NAME);
            case "{" -> parse(written, tokens, true);
            case "[", "\\" ->
                throw new PatternSyntaxException("Incomplete " + token, written, tokens.start());
            default ->
                token.startsWith("[")
                    ? characterClass(token)
                    : literal(token.codePointBefore(token.length()));
          });
    }
    if (inBraces) {
      throw new PatternSyntaxException("Missing }", written, written.length() - 1);
    }
    return inTurn(parts);
  }

  /** It also matches what it does as a plain glob: the +(1) of a download's second copy. */
  private static Part number() {
    IntPredicate digit = character -> character >= '0' && character <= '9';
    return anyOf(
        List.of(
            inTurn(List.of(one(digit), repeated(digit))),
            inTurn(List.of(literal('+'), literal('('), one(digit), literal(')')))));
  }

  private static Part characterClass(String token) {
    Pattern members =
        Pattern.compile(
            "[" + token.substring(1).replaceAll("[\\\\\\[&^]", "\\\\$0").replaceFirst("^!", "^"));
    return one(IN_NAME.and(character -> members.matcher(Character.toString(character)).matches()));
  }

  private static Part literal(int wanted) {
    return one(character -> character == wanted);
  }

  private static Part one(IntPredicate fits) {
    return (path, starts) -> {
      BitSet ends = new BitSet();
      for (int at = starts.nextSetBit(0); at >= 0; at = starts.nextSetBit(at + 1)) {
        ends.set(at + 1, at < path.length && fits.test(path[at]));
      }
      return ends;
    };
  }

  private static Part repeated(IntPredicate fits) {
    return (path, starts) -> {
      BitSet ends = (BitSet) starts.clone();
      for (int at = 0; at < path.length; at++) {
        if (ends.get(at) && fits.test(path[at])) {
          ends.set(at + 1);
        }
      }
      return ends;
    };
  }

  private static Part inTurn(List<Part> parts) {
    return (path, starts) -> {
      BitSet reached = starts;
      for (Part part : parts) {
        reached = part.ends(path, reached);
      }
      return reached;
    };
  }

  private static Part anyOf(List<Part> choices) {
    return (path, starts) -> {
      BitSet ends = new BitSet();
      for (Part choice : choices) {
        ends.or(choice.ends(path, starts));
      }
      return ends;
    };
  }

  private static String folded(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
  }

  public boolean matches(String path) {
    int[] characters = folded(path).codePoints().toArray();
    BitSet start = new BitSet();
    start.set(0);
    return whole.ends(characters, start).get(characters.length);
  }
}
