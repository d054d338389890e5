package dev.pannier.alert;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.io.Json;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What any machine has announced of each route, kept in a warehouse that they share. */
final class SharedConditions {
  private static final String MARK = "announced";

  private final Warehouse warehouse;

  SharedConditions(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  Map<String, JsonNode> read() {
    try (Session session = warehouse.open()) {
      return read(session);
    }
  }

  private static Map<String, JsonNode> read(Session session) {
    Map<String, JsonNode> routes = new HashMap<>();
    session
        .list(
            "select route, value from pannier.marks where name = ?",
            row -> Map.entry(row.text(1), Json.parse(row.text(2))),
            MARK)
        .forEach(entry -> routes.put(entry.getKey(), entry.getValue()));
    return routes;
  }

  /** Stores what a change returns, while no other machine can make one. */
  void update(UnaryOperator<Map<String, JsonNode>> change) {
    try (Warehouse.Lock lock = warehouse.lock(".alerts", () -> {});
        Session session = warehouse.open()) {
      Map<String, JsonNode> changed = change.apply(read(session));
      session.transaction(
          () ->
              changed.forEach(
                  (route, conditions) -> {
                    session.execute(
                        "delete from pannier.marks where route = ? and name = ?", route, MARK);
                    session.execute(
                        "insert into pannier.marks values (?, ?, ?)",
                        route,
                        MARK,
                        conditions.toString());
                  }));
    }
  }
}
