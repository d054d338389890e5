package dev.pannier.source.jdbc;

import dev.pannier.warehouse.Sql;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The databases that need something of their own for values to arrive exactly. */
enum Vendor {
  POSTGRESQL,
  DUCKDB,
  MARIADB,
  /** Keeps times as text or numbers, whatever a column is declared as. */
  SQLITE,
  OTHER;

  static Vendor of(String url) {
    return switch (url.split(":", 3)[1]) {
      case "postgresql" -> POSTGRESQL;
      case "duckdb" -> DUCKDB;
      case "mariadb", "mysql" -> MARIADB;
      case "sqlite" -> SQLITE;
      default -> OTHER;
    };
  }

  Map<String, String> properties() {
    return switch (this) {
      case POSTGRESQL -> Map.of("ApplicationName", "pannier", "tcpKeepAlive", "true");
      case DUCKDB -> Map.of("jdbc_stream_results", "true", "autoinstall_known_extensions", "false");
      // The driver would otherwise make a 2 in tinyint(1) true, and a year a date.
      case MARIADB -> Map.of("tinyInt1isBit", "false", "yearIsDateType", "false");
      case SQLITE, OTHER -> Map.of();
    };
  }

  /** Whether the database compares an instant with a time without zone by the session's zone. */
  boolean comparesInstants() {
    return this == POSTGRESQL || this == DUCKDB;
  }

  /** The statement that makes a session see times as the source's zone does. */
  @Nullable String settingOf(ZoneId zone, ZoneOffset offsetNow) {
    String offset = offsetNow.getId().replace("Z", "+00:00");
    boolean fixed = zone.normalized() instanceof ZoneOffset;
    return switch (this) {
      case POSTGRESQL ->
          fixed
              ? "set time zone interval '" + offset + "' hour to minute"
              : "set time zone " + Sql.literal(zone.getId());
      case DUCKDB ->
          "set session TimeZone = "
              + Sql.literal(!fixed ? zone.getId() : "GMT" + offset.replace("+00:00", ""));
      // Named zones need tables that many servers lack.
      case MARIADB -> "set time_zone = '" + offset + "'";
      case SQLITE, OTHER -> null;
    };
  }
}
