package dev.pannier.config.bind;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.error.UsageFailure;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A project's `.env`. Any of its lines may hold a credential, so no message quotes one. */
public final class EnvFile {
  private static final String NAME = ".env";
  private static final Pattern ENTRY =
      Pattern.compile(
          """
          \\h*+ (?:
            (?:export\\h++)? (?<name>[A-Za-z_][\\w.-]*+) \\h*+ =
            (?: \\h*+ ' (?<single>[^']*+) '
              | \\h*+ " (?<double>(?:[^"\\\\]++|\\\\[\\s\\S])*+) "
              | (?!\\h*+['"]) (?<bare>[^\\n]*+) )
          )? \\h*+ (?:\\#[^\\n]*+)? \\n
          """,
          Pattern.COMMENTS);
  private static final Pattern COMMENT = Pattern.compile("\\h#.*");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([n\"\\\\$])");

  private EnvFile() {}

  /** The environment, with those variables of the folder's file that it lacks. */
  public static Map<String, String> merge(Path folder, Map<String, String> environment) {
    Map<String, String> merged = new HashMap<>(environment);
    String text = read(folder.resolve(NAME));
    Matcher entry = ENTRY.matcher(text);
    for (int start = 0; start < text.length(); start = entry.end()) {
      if (!entry.region(start, text.length()).lookingAt()) {
        throw error(text, start, "write each line as NAME=value, and close any quote");
      }
      String name = entry.group("name");
      if (name != null && !environment.containsKey(name)) {
        int position = start;
        UnaryOperator<String> refuse =
            unset -> {
              throw error(
                  text,
                  position,
                  "the value refers to a variable that is not set. Set it on an earlier line, or"
                      + " put the value in single quotes to keep it as written");
            };
        merged.put(name, value(entry, part -> new Variables(merged).expand(part, refuse)));
      }
    }
    return Map.copyOf(merged);
  }

  private static String value(Matcher entry, UnaryOperator<String> expand) {
    if (entry.group("single") != null) {
      return entry.group("single");
    }
    String quoted = entry.group("double");
    if (quoted == null) {
      return expand.apply(COMMENT.matcher(entry.group("bare")).replaceFirst("").strip());
    }
    StringBuilder value = new StringBuilder();
    Matcher escape = ESCAPE.matcher(quoted);
    int position = 0;
    for (; escape.find(); position = escape.end()) {
      value.append(expand.apply(quoted.substring(position, escape.start())));
      value.append(escape.group(1).equals("n") ? "\n" : escape.group(1));
    }
    return value.append(expand.apply(quoted.substring(position))).toString();
  }

  /** A folder of this name is Python's virtual environment, and UTF-16 is PowerShell's default. */
  private static String read(Path file) {
    if (!Files.isRegularFile(file)) {
      return "";
    }
    try {
      byte[] bytes = Files.readAllBytes(file);
      boolean wide = bytes.length > 0 && (bytes[0] == (byte) 0xFF || bytes[0] == (byte) 0xFE);
      String text = (wide ? UTF_16 : UTF_8).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n") + "\n";
    } catch (IOException e) {
      throw new UsageFailure(
          NAME + ":1: cannot be read (" + e + "). Save it as UTF-8, where this user may read it.");
    }
  }

  private static UsageFailure error(String text, int position, String message) {
    long line = text.chars().limit(position).filter(character -> character == '\n').count() + 1;
    return new UsageFailure(NAME + ":" + line + ": " + message);
  }
}
