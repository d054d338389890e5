package dev.pannier.state;

import dev.pannier.warehouse.Session;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** `pannier.marks`: what a route remembers from one extract or run to the next. */
public record MarkStore(Session session, String route) {
  /** A mark's value for each route that has it. */
  public static Map<String, String> ofAllRoutes(Session session, Mark mark) {
    return session
        .list(
            "select route, value from pannier.marks where name = ?",
            row -> Map.entry(row.text(1), row.text(2)),
            mark.name())
        .stream()
        .collect(
            Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, second) -> second));
  }

  public @Nullable String get(Mark mark) {
    return session
        .first(
            "select value from pannier.marks where route = ? and name = ?",
            row -> row.text(1),
            route,
            mark.name())
        .orElse(null);
  }

  public void put(Mark mark, String value) {
    String update = "update pannier.marks set value = ? where route = ? and name = ?";
    String insert = "insert into pannier.marks (value, route, name) values (?, ?, ?)";
    if (session.execute(update, value, route, mark.name()) == 0) {
      session.execute(insert, value, route, mark.name());
    }
  }

  public void remove(Mark mark) {
    session.execute("delete from pannier.marks where route = ? and name = ?", route, mark.name());
  }
}
