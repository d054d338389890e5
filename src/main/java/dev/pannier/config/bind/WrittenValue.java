package dev.pannier.config.bind;

import java.util.List;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** A single value of a YAML file as it is written, with the keys that lead to it. */
public record WrittenValue(List<String> keys, ScalarNode node) {
  public static Stream<WrittenValue> allUnder(Node node) {
    return allUnder(node, List.of());
  }

  private static Stream<WrittenValue> allUnder(Node node, List<String> keys) {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue().stream().flatMap(item -> allUnder(item, keys));
    }
    if (node instanceof MappingNode mapping) {
      return mapping.getValue().stream()
          .flatMap(
              entry -> {
                String key = entry.getKeyNode() instanceof ScalarNode name ? name.getValue() : "";
                return allUnder(
                    entry.getValueNode(), Stream.concat(keys.stream(), Stream.of(key)).toList());
              });
    }
    return node instanceof ScalarNode scalar
        ? Stream.of(new WrittenValue(keys, scalar))
        : Stream.empty();
  }

  public String text() {
    return node.getValue();
  }
}
