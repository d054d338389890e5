package dev.pannier.add;

import dev.pannier.config.UnsetVariable;
import dev.pannier.error.Secrets;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/**
 * One line of a route file.
 *
 * @param value as YAML. Of a gap, what to sample with meanwhile, if anything
 * @param comment why it is so, or what the user has to decide
 */
public record Setting(Kind kind, String key, String value, String comment) {
  private static final int COMMENT_COLUMN = 34;
  private static final int WIDTH = 120;
  private static final String TO_DECIDE = "TO DECIDE: ";

  public enum Kind {
    /** Given by the user, or guessed. */
    STATED,
    /** The choice that loses nothing, where the sample cannot show the right one. */
    PROVISIONAL,
    /** Commented out, since the route loads without it. */
    SUGGESTED,
    /** Stops the route, since any choice could load wrong data. */
    GAP
  }

  static Setting of(String key, String value) {
    return of(key, value, "");
  }

  static Setting of(String key, String value, String comment) {
    return new Setting(Kind.STATED, key, value, comment);
  }

  static Setting provisional(String key, String value, String comment) {
    return new Setting(Kind.PROVISIONAL, key, value, comment);
  }

  static Setting suggested(String key, String value, String comment) {
    return new Setting(Kind.SUGGESTED, key, value, comment);
  }

  static Setting gap(String key, String comment) {
    return new Setting(Kind.GAP, key, "", comment);
  }

  /** The line for sampling, in which a gap has its value for the meantime. */
  Setting forSampling() {
    return kind == Kind.GAP && !value.isEmpty() ? of(key, value) : this;
  }

  String text(String indent) {
    String line =
        indent
            + (kind == Kind.SUGGESTED ? "# " : "")
            + key
            + ": "
            + (kind == Kind.GAP ? UnsetVariable.GAP : value);
    if (comment.isEmpty()) {
      return line + "\n";
    }
    // A comment may quote a name from the source, and a line break in it would begin a setting.
    String words =
        (kind == Kind.STATED ? "" : TO_DECIDE)
            + Secrets.hide(comment).replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", " ");
    String beside = StringUtils.rightPad(line + " ", COMMENT_COLUMN) + "# " + words;
    if (beside.length() <= WIDTH) {
      return beside + "\n";
    }
    String start = indent + "# ";
    return start
        + WordUtils.wrap(words, WIDTH - start.length(), "\n" + start, false)
        + "\n"
        + line
        + "\n";
  }
}
