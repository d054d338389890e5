package dev.pannier.config.bind;

import dev.pannier.error.UsageFailure;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Changes single values in a file's text, and leaves its comments and layout as they are. */
public final class YamlEdit {
  private record Change(int end, String text) {}

  private final YamlFile file;
  private final String text;

  /** By where each starts. An alias leads to the same place again. */
  private final TreeMap<Integer, Change> changes = new TreeMap<>();

  public YamlEdit(YamlFile file) {
    this.file = file;
    this.text = file.text();
  }

  public YamlFile file() {
    return file;
  }

  /** Puts a name, which holds no quote or backslash, in place of a key or a value. */
  public void replace(ScalarNode node, String name) {
    String written = written(node);
    String quote = node.isPlain() ? "" : written.substring(0, 1);
    if (!written.equals(quote + node.getValue() + quote)) {
      throw notPlain(node);
    }
    change(node, quote.isEmpty() ? quotedIfNeeded(name) : quote + name + quote);
  }

  /** Replaces what a pattern finds in a value, if anything. */
  public void replaceWithin(ScalarNode node, Pattern pattern, String replacement) {
    long found = pattern.matcher(node.getValue()).results().count();
    if (found > 0) {
      String written = written(node);
      if (pattern.matcher(written).results().count() != found) {
        throw notPlain(node);
      }
      change(node, pattern.matcher(written).replaceAll(Matcher.quoteReplacement(replacement)));
    }
  }

  /** Adds `key: {name: {}}` to the file's top level. */
  public void addEntry(String key, String name) {
    MappingNode root = (MappingNode) file.root();
    Optional<Mark> firstKey = root.getValue().get(0).getKeyNode().getStartMark();
    if (root.getFlowStyle() == FlowStyle.FLOW) {
      int start = offset(firstKey);
      changes.put(start, new Change(start, "\"%s\": {\"%s\": {}}, ".formatted(key, name)));
    } else {
      String lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
      String line =
          " ".repeat(firstKey.orElseThrow().getColumn())
              + key
              + ": {"
              + quotedIfNeeded(name)
              + ": {}}"
              + lineEnd;
      changes.put(
          text.length(), new Change(text.length(), text.endsWith("\n") ? line : lineEnd + line));
    }
  }

  public boolean changesAnything() {
    return !changes.isEmpty();
  }

  public String result() {
    StringBuilder result = new StringBuilder(text);
    changes
        .descendingMap()
        .forEach((start, change) -> result.replace(start, change.end, change.text));
    return result.toString();
  }

  private static String quotedIfNeeded(String name) {
    return name.matches("(?i)(?!(null|true|false)$)[a-z_][\\w.-]*") ? name : '"' + name + '"';
  }

  private UsageFailure notPlain(ScalarNode node) {
    return file.error(
        node,
        "this name cannot be changed as it is written. Write it out in UTF-8, without an anchor, a"
            + " tag or an escape, and run again.");
  }

  private void change(Node node, String replacement) {
    changes.put(offset(node.getStartMark()), new Change(offset(node.getEndMark()), replacement));
  }

  private String written(Node node) {
    return text.substring(offset(node.getStartMark()), offset(node.getEndMark()));
  }

  /** The parser counts code points, from after a byte order mark. */
  private int offset(Optional<Mark> mark) {
    return text.offsetByCodePoints(
        text.startsWith("\uFEFF") ? 1 : 0, mark.orElseThrow().getIndex());
  }
}
