package dev.pannier.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pannier.record.TableName;
import dev.pannier.values.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Brings Pannier's own tables to this release's format. Each format is a script among the
 * resources; one that has been released never changes, and a new one is added after it.
 */
public final class Migrations {
  public static final int FORMAT = 2;

  private static final TableName MARKER = new TableName("pannier", "format");

  private Migrations() {}

  public static boolean areDue(Session session) {
    return stored(session) < FORMAT;
  }

  /** Run this while no other process can. */
  public static void apply(Session session) {
    int stored = stored(session);
    session.transaction(
        () -> {
          for (int format = stored + 1; format <= FORMAT; format++) {
            session.dialect().migration(session, format).forEach(session::execute);
            for (String statement : script(format).split(";\\s*\n", -1)) {
              if (!statement.isBlank()) {
                session.execute(statement);
              }
            }
            session.execute("update pannier.format set version = " + format);
          }
          if (stored < FORMAT) {
            indexes(session.dialect()).forEach(session::execute);
          }
        });
  }

  private static int stored(Session session) {
    long stored =
        session.columns(MARKER).isEmpty()
            ? 0
            : session.number("select version from pannier.format");
    if (stored > FORMAT) {
      throw new WarehouseFailure(
          "the warehouse is in format "
              + stored
              + ", and this Pannier reads up to "
              + FORMAT
              + ". Upgrade Pannier.",
          null);
    }
    return (int) stored;
  }

  private static List<String> indexes(Dialect dialect) {
    return Stream.of(
            "runs route run_id",
            "steps run_id",
            "markers route scope",
            "extracts route extract_id",
            "files route extract_id",
            "files route name",
            "held route fingerprint",
            "held target seq")
        .map(line -> List.of(line.split(" ", -1)))
        .flatMap(
            words ->
                dialect
                    .index(
                        new TableName("pannier", words.get(0)),
                        words.stream()
                            .skip(1)
                            .map(name -> new Column(name, ColumnType.BIGINT))
                            .toList(),
                        false)
                    .stream())
        .toList();
  }

  private static String script(int format) {
    try (InputStream script =
        requireNonNull(Migrations.class.getResourceAsStream("format-" + format + ".sql"))) {
      return new String(script.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
