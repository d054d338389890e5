package dev.pannier.alert;

import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import dev.pannier.state.StoredJson;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** What any machine has announced of each route, kept in a warehouse that they share. */
record SharedAnnouncements(Warehouse warehouse) {
  Map<String, Announcements> read() {
    return warehouse.ask(session -> read(session));
  }

  private static Map<String, Announcements> read(Session session) {
    Map<String, Announcements> routes = new HashMap<>();
    MarkStore.ofAllRoutes(session, Mark.ANNOUNCED)
        .forEach((route, json) -> routes.put(route, StoredJson.read(json, Announcements.class)));
    return routes;
  }

  /** Stores what a change returns, while no other machine can make one. */
  void update(UnaryOperator<Map<String, Announcements>> change) {
    try (Warehouse.Lock lock = warehouse.lock(".alerts", () -> {});
        Session session = warehouse.open()) {
      Map<String, Announcements> changed = change.apply(read(session));
      BiConsumer<String, Announcements> store =
          (route, announced) ->
              new MarkStore(session, route).put(Mark.ANNOUNCED, StoredJson.write(announced));
      session.transaction(() -> changed.forEach(store));
    }
  }
}
