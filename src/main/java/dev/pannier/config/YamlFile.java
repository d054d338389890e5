package dev.pannier.config;

import dev.pannier.common.UsageFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A parsed configuration file, which can say on what line anything in it stands. */
public final class YamlFile {
  private static final LoadSettings YAML =
      LoadSettings.builder().setSchema(new CoreSchema()).build();

  private final String name;
  private final Node root;

  private YamlFile(String name, Node root) {
    this.name = name;
    this.root = root;
  }

  /** Reads a project's file. One that does not exist has no keys. */
  static YamlFile read(Path folder, String name) {
    Path file = folder.resolve(name);
    if (!Files.exists(file)) {
      return new YamlFile(name, emptyMapping());
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      return new YamlFile(
          name, new Compose(YAML).composeInputStream(bytes).orElseGet(YamlFile::emptyMapping));
    } catch (MarkedYamlEngineException e) {
      throw new UsageFailure(
          "%s:%d: this is not valid YAML: %s. A value that holds {, [, *, # or ': ' needs quotes."
              .formatted(name, line(e.getProblemMark()), e.getProblem()));
    } catch (IOException | YamlEngineException e) {
      throw new UsageFailure(name + ":1: cannot be read as UTF-8 YAML: " + e.getMessage());
    }
  }

  static Node fragment(String yaml) {
    return new Compose(YAML).composeString(yaml).orElseThrow();
  }

  static Node emptyMapping() {
    return new MappingNode(Tag.MAP, List.of(), FlowStyle.FLOW);
  }

  Node root() {
    return root;
  }

  /** An error at a key, or at the nearest key above it that the file has. */
  public UsageFailure error(List<String> keys, String message) {
    Node place = root;
    Node within = root;
    for (String key : keys) {
      if (within instanceof MappingNode mapping) {
        for (NodeTuple entry : mapping.getValue()) {
          if (entry.getKeyNode() instanceof ScalarNode scalar && scalar.getValue().equals(key)) {
            place = scalar;
            within = entry.getValueNode();
          }
        }
      }
    }
    return error(place, message);
  }

  UsageFailure error(Node place, String message) {
    return new UsageFailure(name + ":" + line(place.getStartMark()) + ": " + message);
  }

  private static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }
}
