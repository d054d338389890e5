package dev.pannier.mend;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.io.Json;
import java.util.List;

/**
 * What an operation would do, or has done.
 *
 * @param lines whole sentences, for a person
 * @param facts the same for a program, which `--json` prints beside the lines
 */
public record Summary(List<String> lines, ObjectNode facts) {
  public static Summary of(String... lines) {
    return new Summary(List.of(lines), Json.object());
  }
}
