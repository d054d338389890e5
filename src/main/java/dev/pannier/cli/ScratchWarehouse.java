package dev.pannier.cli;

import dev.pannier.common.Failure;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.duckdb.DuckDbWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** An empty DuckDB warehouse outside the project, which is deleted on closing. */
final class ScratchWarehouse implements AutoCloseable {
  private final Path folder;
  private final Warehouse warehouse;

  ScratchWarehouse() {
    try {
      folder = Files.createTempDirectory("pannier-check-");
    } catch (IOException e) {
      throw unusable(e);
    }
    warehouse = new DuckDbWarehouse(folder.resolve("warehouse.duckdb"));
  }

  Warehouse warehouse() {
    return warehouse;
  }

  @Override
  public void close() {
    warehouse.close();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private static Failure unusable(IOException cause) {
    return new Failure(
        "cannot use the temporary folder: "
            + cause
            + ". Name another with JAVA_OPTS=-Djava.io.tmpdir=DIR.",
        cause);
  }
}
