package dev.pannier.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import org.jspecify.annotations.Nullable;

/** The last line of a file that lacks the line end which the file before it had. */
final class UnterminatedLine {
  private final Route route;
  private final boolean tabular;
  private final @Nullable EncodedEntry last;
  private @Nullable LatestVersion replaced;

  UnterminatedLine(Route route, boolean tabular, @Nullable EncodedEntry last) {
    this.route = route;
    this.tabular = tabular;
    this.last = last;
  }

  void see(KeyComparison.Candidate candidate) {
    if (last != null && candidate.entry().text() == last.text()) {
      replaced = candidate.latest();
    }
  }

  /** Whether the last cell is only the beginning of the one that it replaces, as 123 of 123955. */
  boolean shortensStoredValue(Session session, ExtractSpool spool) {
    // A JSON line that is cut short cannot be read at all.
    if (!tabular || last == null || replaced == null) {
      return false;
    }
    String query =
        "select cast(_record as text) from %s where _seq = ? and _record is not null"
            .formatted(Sql.quote(route.psa()));
    JsonNode stored =
        session.first(query, row -> Json.parse(row.text(1)), replaced.seq()).orElse(Json.object());
    return Json.parse(new String(spool.text(last), UTF_8))
        .propertyStream()
        .reduce((earlier, later) -> later)
        .filter(cell -> shortens(stored.path(cell.getKey()).asText(""), cell.getValue().asText("")))
        .isPresent();
  }

  private static boolean shortens(String whole, String part) {
    String rest = whole.startsWith(part) ? whole.substring(part.length()) : "";
    // A spreadsheet drops the zeros that end a fraction.
    return !rest.isBlank() && !rest.matches(part.matches(".*[.,]\\d*") ? "0+" : "[.,]0+");
  }
}
