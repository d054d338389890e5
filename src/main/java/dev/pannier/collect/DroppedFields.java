package dev.pannier.collect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.record.RawRecord;
import dev.pannier.values.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Discards the fields under `drop`, at any depth and inside arrays. */
public final class DroppedFields {

  private final List<String> written;
  private final Set<String> found = new HashSet<>();
  private final boolean nested;
  private final Projection topLevel = new Projection(name -> !isDropped(List.of(name)));

  public DroppedFields(List<String> written) {
    this.written = written;
    this.nested = written.stream().anyMatch(Names::mayBeNested);
  }

  public RawRecord from(RawRecord record) {
    RawRecord kept = written.isEmpty() ? record : topLevel.of(record);
    if (!nested) {
      return kept;
    }
    List<JsonNode> values = new ArrayList<>(kept.values());
    for (int position = 0; position < values.size(); position++) {
      if (values.get(position).isContainerNode()) {
        values.set(position, values.get(position).deepCopy());
        prune(values.get(position), List.of(kept.names().get(position)));
      }
    }
    return new RawRecord(kept.names(), values);
  }

  private void prune(JsonNode value, List<String> path) {
    if (value instanceof ObjectNode object) {
      for (String name : object.propertyStream().map(Map.Entry::getKey).toList()) {
        List<String> longer = Stream.concat(path.stream(), Stream.of(name)).toList();
        if (isDropped(longer)) {
          object.remove(name);
        } else {
          prune(object.get(name), longer);
        }
      }
    } else {
      value.forEach(element -> prune(element, path));
    }
  }

  private boolean isDropped(List<String> path) {
    List<String> meant = written.stream().filter(name -> Names.closeness(name, path) > 0).toList();
    found.addAll(meant);
    return !meant.isEmpty();
  }

  /** The names of a table's columns that are kept. */
  List<String> from(List<String> columns) {
    return columns.stream().filter(name -> !isDropped(List.of(name))).toList();
  }

  boolean hasSeen(String name) {
    return found.contains(name);
  }
}
