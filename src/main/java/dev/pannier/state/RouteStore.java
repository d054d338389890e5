package dev.pannier.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.config.Parent;
import dev.pannier.config.Route;
import dev.pannier.io.Json;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.WarehouseFailure;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** `pannier.routes`: how far a route has collected, and under which key. */
public record RouteStore(Session session, Route route) {
  /** How far the route has collected. Both count from 1 without gaps. */
  public record Position(long lastSeq, long lastExtract) {}

  /** Creates the route's tables if it has none. Call it under the route's lock. */
  public void prepare() {
    if (session.number("select count(*) from pannier.routes where route = ?", route.name()) > 0) {
      return;
    }
    session.transaction(
        () -> {
          RouteTables.create(session, route);
          session.execute(
              "insert into pannier.routes (route, identity, last_seq, last_extract) values (?, ?,"
                  + " 0, 0)",
              route.name(),
              identity());
        });
  }

  /** Refuses a configuration under which stored keys would mean something else. */
  public void checkIdentity() {
    session
        .first(
            "select identity from pannier.routes where route = ? and last_seq > 0",
            row -> Json.parse(row.text(1)),
            route.name())
        .ifPresent(
            stored -> {
              JsonNode configured = Json.parse(identity());
              for (Map.Entry<String, JsonNode> part : stored.properties()) {
                if (!comparable(part.getValue())
                    .equals(comparable(configured.path(part.getKey())))) {
                  throw route.error(
                      part.getKey(),
                      "%s was %s when this route collected, and %s depends on it. Put it back. Or rename this file to start a new route, which has none of the old history until its files or records are collected again; then rebuild its targets."
                          .formatted(
                              part.getKey(),
                              part.getValue().isEmpty() ? "not set" : part.getValue(),
                              route.psa()));
                }
              }
            });
  }

  private static List<String> comparable(JsonNode fields) {
    return fields.valueStream().map(field -> Names.loose(Names.column(field.asText()))).toList();
  }

  private String identity() {
    ObjectNode identity = Json.object();
    route.config().primaryKey().forEach(identity.putArray("primary_key")::add);
    Stream.ofNullable(route.cursorField())
        .forEach(identity.putArray("incremental.cursor_field")::add);
    route.config().partitionBy().forEach(identity.putArray("partition_by")::add);
    Stream.ofNullable(route.config().parent())
        .map(Parent::route)
        .forEach(identity.putArray("parent")::add);
    return identity.toString();
  }

  public Position position() {
    return session
        .first(
            "select last_seq, last_extract from pannier.routes where route = ?",
            row -> new Position(row.number(1), row.number(2)),
            route.name())
        .orElse(new Position(0, 0));
  }

  /**
   * Takes the next extract's number, and with it the route's row. A lock can be lost with its
   * connection; this makes sure that two extracts still never build on the same state.
   */
  public void claim(Position expected) {
    long claimed =
        session.execute(
            "update pannier.routes set last_extract = last_extract + 1, identity = ? where route ="
                + " ? and last_extract = ?",
            identity(),
            route.name(),
            expected.lastExtract());
    if (claimed != 1) {
      throw new WarehouseFailure(
          "another process collected this route meanwhile. Run again.", null);
    }
  }

  public void advanceTo(long lastSeq) {
    session.execute(
        "update pannier.routes set last_seq = ? where route = ?", lastSeq, route.name());
  }
}
