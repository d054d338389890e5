package dev.pannier.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.record.TableName;
import dev.pannier.values.Written;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.StateSchema;
import dev.pannier.warehouse.WarehouseFailure;
import java.net.URL;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/**
 * Brings Pannier's own tables to this release's format, which `pannier.format` holds. Each format
 * is a script among the resources, which one for a single warehouse may follow. A script that has
 * been released never changes.
 */
public enum Migrations implements StateSchema, Written {
  DUCKDB,
  POSTGRES;

  public static final int FORMAT = 2;

  private static final TableName MARKER = new TableName("pannier", "format");

  @Override
  public boolean isOutdated(Session session) {
    return stored(session) < FORMAT;
  }

  @Override
  public void migrate(Session session) {
    int stored = stored(session);
    session.transaction(
        () -> {
          for (int format = stored + 1; format <= FORMAT; format++) {
            session.dialect().migration(session, format).forEach(session::execute);
            statements("format-" + format + ".sql").forEach(session::execute);
            statements("format-" + format + "-" + written() + ".sql").forEach(session::execute);
            session.execute("update pannier.format set version = " + format);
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
          "the warehouse is in format %d, and this Pannier reads up to %d. Upgrade Pannier."
              .formatted(stored, FORMAT),
          null);
    }
    return (int) stored;
  }

  private static List<String> statements(String script) {
    URL text = Migrations.class.getResource(script);
    return text == null
        ? List.of()
        : List.of(Uncheck.get(() -> IOUtils.toString(text, UTF_8)).split(";\\s*\n"));
  }
}
