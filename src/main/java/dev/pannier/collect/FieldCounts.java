package dev.pannier.collect;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.pannier.config.Route;
import dev.pannier.io.Limits;
import dev.pannier.record.RawRecord;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts which fields the records of one extract have, to compare them with the expected ones. Only
 * the expected fields and those of the first record are followed, since no other can be in every
 * record.
 */
final class FieldCounts {
  /** Fewer JSON records may all lack a field by chance. */
  private static final int FEWEST_TO_JUDGE = 10;

  private static final int MOST_FIELDS = 2 * Limits.COLUMNS;

  /** The record itself, or one of its fields. */
  private final class Node {
    final List<String> path;
    final boolean unnested;
    final boolean leadsToUnnested;
    final Map<String, Node> children = new LinkedHashMap<>();
    ExpectedFields.@Nullable Field expected;
    long present;
    long objects;
    boolean hasValues;

    Node(List<String> path) {
      this.path = path;
      this.unnested = unnestedFields.stream().anyMatch(name -> Names.closeness(name, path) > 0);
      this.leadsToUnnested =
          unnestedFields.stream().anyMatch(name -> LoadedFields.leadsTo(path, name));
    }

    Node child(String name) {
      return children.computeIfAbsent(
          name,
          absent -> {
            followed++;
            return new Node(Stream.concat(path.stream(), Stream.of(name)).toList());
          });
    }

    @Nullable Node find(String name) {
      return objects == 1 && followed < MOST_FIELDS ? child(name) : children.get(name);
    }

    void count(JsonNode value) {
      present++;
      JsonNodeType type = value.getNodeType();
      hasValues |= type != JsonNodeType.NULL;
      if (type == JsonNodeType.OBJECT) {
        countFields(value);
      } else if (type == JsonNodeType.ARRAY && unnested) {
        value.valueStream().filter(JsonNode::isObject).forEach(this::countFields);
      } else if (type == JsonNodeType.ARRAY && leadsToUnnested) {
        value.valueStream().filter(JsonNode::isObject).forEach(this::countOuterElement);
      } else if (!children.isEmpty() && isValue(value)) {
        // An ID or a list in place of an object has none of that object's fields.
        objects++;
      }
    }

    /** Its other fields are in no column, so they are not followed. */
    private void countOuterElement(JsonNode element) {
      boolean first = objects == 0;
      countFields(element);
      if (first) {
        children.values().removeIf(child -> child.expected == null && !child.leadsToUnnested);
      }
    }

    private void countFields(JsonNode object) {
      objects++;
      for (Map.Entry<String, JsonNode> field : object.properties()) {
        Node child = find(field.getKey());
        if (child != null) {
          child.count(field.getValue());
        }
      }
    }
  }

  /**
   * An expected field that the extract lacks.
   *
   * @param newcomers the fields beside it that have come in this extract
   */
  record Missing(ExpectedFields.Field field, List<List<String>> newcomers) {}

  private final List<String> unnestedFields;
  private final boolean isFirst;
  private final boolean hasParent;
  private final Node root;
  private final Set<String> topLevelNames = new LinkedHashSet<>();
  private int followed;
  private List<String> names = List.of();
  private @Nullable Node[] byPosition = {};

  FieldCounts(Route route, ExpectedFields earlier) {
    unnestedFields =
        route.targets().stream()
            .flatMap(target -> Stream.ofNullable(target.config().unnest()))
            .toList();
    isFirst = earlier.fields().isEmpty();
    hasParent = route.config().parent() != null;
    root = new Node(List.of());
    for (ExpectedFields.Field field : earlier.fields()) {
      Node node = root;
      for (String name : field.path()) {
        node = node.child(name);
      }
      node.expected = field;
    }
    followed = 0;
  }

  void add(RawRecord record) {
    root.objects++;
    if (!record.hasNames(names)) {
      names = record.names();
      byPosition = new Node[names.size()];
      Arrays.setAll(byPosition, position -> root.find(names.get(position)));
      if (topLevelNames.size() < MOST_FIELDS) {
        topLevelNames.addAll(names);
      }
    }
    for (int position = 0; position < byPosition.length; position++) {
      Node node = byPosition[position];
      if (node != null) {
        node.count(record.values().get(position));
      }
    }
  }

  /** The dotted names of fields that came. */
  Set<String> names() {
    Set<String> all = new LinkedHashSet<>(topLevelNames);
    below(root)
        .filter(node -> node.present > 1)
        .forEach(node -> all.add(String.join(".", node.path)));
    return all;
  }

  /** Ends the count. A table has its columns even without rows, and a header may be respelled. */
  void finish(Spelling spelling) {
    spelling.fields().forEach(root::child);
    topLevelNames.addAll(spelling.fields());
    if (spelling.cells()) {
      Map<String, Node> fresh = new HashMap<>();
      newcomers(root).forEach(node -> fresh.put(Names.loose(node.path.get(0)), node));
      for (String name : List.copyOf(root.children.keySet())) {
        Node respelled = topLevelNames.contains(name) ? null : fresh.get(Names.loose(name));
        if (respelled != null) {
          respelled.expected = requireNonNull(root.children.remove(name)).expected;
        }
      }
    }
  }

  /** Whether anything shows which fields the extract has. */
  boolean isKnown() {
    return !topLevelNames.isEmpty();
  }

  List<Missing> missing(Spelling spelling) {
    List<Missing> missing = new ArrayList<>();
    for (Node parent : Stream.concat(Stream.of(root), below(root)).toList()) {
      boolean judged =
          (spelling.isTabular() && parent == root) ? isKnown() : parent.objects >= FEWEST_TO_JUDGE;
      for (Node node : parent.children.values()) {
        if (judged && node.expected != null && node.expected.hadValues() && !came(node)) {
          missing.add(
              new Missing(node.expected, newcomers(parent).map(each -> each.path).toList()));
        }
      }
    }
    return missing;
  }

  /** Whether a table has a column that it did not have before. */
  boolean gainedColumn() {
    return !isFirst && newcomers(root).findAny().isPresent();
  }

  /**
   * The fields to expect of the next extract.
   *
   * @param afresh whether the earlier records no longer count
   */
  ExpectedFields expectedNext(Spelling spelling, boolean afresh) {
    List<ExpectedFields.Field> fields = new ArrayList<>();
    addFields(root, spelling.isTabular(), afresh || isFirst, fields);
    return new ExpectedFields(fields);
  }

  private void addFields(
      Node parent, boolean columns, boolean afresh, List<ExpectedFields.Field> into) {
    for (Node node : parent.children.values()) {
      ExpectedFields.Field expected = node.expected;
      boolean inAll = columns ? came(node) : node.present == parent.objects;
      // A name that only one nested object has shown may be a value, such as an address.
      boolean admitted = columns || (afresh && node.present > (parent == root ? 0 : 1));
      if (inAll && (expected != null || admitted)) {
        boolean hadValues =
            expected != null && expected.hadValues() && (!afresh || node.present == 0);
        boolean original = expected == null ? isFirst : expected.original();
        into.add(new ExpectedFields.Field(node.path, node.hasValues || hadValues, original));
        addFields(node, false, afresh, into);
      }
    }
  }

  /**
   * Records may have more than their table's columns, such as a parent's key. So an extract without
   * records, which can blank nothing, lacks nothing. Nor need a detail have a value of its own that
   * differs from its parent's.
   */
  private boolean came(Node node) {
    String name = node.path.get(0);
    return node.present > 0
        || (node.path.size() == 1
            && (topLevelNames.contains(name)
                || root.objects == 0
                || (hasParent && name.startsWith("own_parent_"))));
  }

  /** Some sources write an empty text, an empty list or false where there is no object. */
  private static boolean isValue(JsonNode value) {
    return value.isNumber() || !value.isEmpty() || (value.isTextual() && !value.asText().isEmpty());
  }

  private static Stream<Node> newcomers(Node parent) {
    return parent.children.values().stream()
        .filter(node -> node.expected == null && node.present == parent.objects);
  }

  private static Stream<Node> below(Node parent) {
    return parent.children.values().stream()
        .flatMap(node -> Stream.concat(Stream.of(node), below(node)));
  }
}
