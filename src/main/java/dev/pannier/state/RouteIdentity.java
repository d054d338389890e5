package dev.pannier.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pannier.config.Parent;
import dev.pannier.config.Route;
import dev.pannier.values.Names;
import java.util.List;
import java.util.stream.Stream;

/** The settings on which the meaning of stored keys depends, named as in a route's file. */
public record RouteIdentity(
    List<String> primaryKey,
    @JsonProperty("incremental.cursor_field") List<String> cursorField,
    List<String> partitionBy,
    List<String> parent) {

  /** A setting that is no longer what it was. */
  public record Change(String setting, List<String> from, List<String> to) {
    public static String describe(List<String> fields) {
      return fields.isEmpty() ? "not set" : StoredJson.write(fields);
    }
  }

  public static final String PRIMARY_KEY = "primary_key";
  public static final String CURSOR_FIELD = "incremental.cursor_field";
  public static final String PARTITION_BY = "partition_by";
  public static final String PARENT = "parent";

  public static RouteIdentity of(Route route) {
    return new RouteIdentity(
        route.config().primaryKey(),
        Stream.ofNullable(route.cursorField()).toList(),
        route.config().partitionBy(),
        Stream.ofNullable(route.config().parent()).map(Parent::route).toList());
  }

  public List<Change> changesIn(Route route) {
    RouteIdentity now = of(route);
    return Stream.of(
            new Change(PRIMARY_KEY, primaryKey, now.primaryKey),
            new Change(CURSOR_FIELD, cursorField, now.cursorField),
            new Change(PARTITION_BY, partitionBy, now.partitionBy),
            new Change(PARENT, parent, now.parent))
        .filter(change -> !comparable(change.from).equals(comparable(change.to)))
        .toList();
  }

  public boolean differsIn(String setting, Route route) {
    return changesIn(route).stream().anyMatch(change -> change.setting.equals(setting));
  }

  /** Whether the route's key has all of this one's fields, and so joins no two records. */
  public boolean isWithinKeyOf(Route route) {
    return !primaryKey.isEmpty()
        && comparable(route.config().primaryKey()).containsAll(comparable(primaryKey));
  }

  private static List<String> comparable(List<String> fields) {
    return fields.stream().map(field -> Names.loose(Names.column(field))).toList();
  }
}
