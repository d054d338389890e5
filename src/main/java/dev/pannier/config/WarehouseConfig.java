package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import dev.pannier.error.Secrets;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the warehouse is. */
public record WarehouseConfig(
    @Key(
            value = "A JDBC URL: jdbc:duckdb:<file> or jdbc:postgresql://<host>/<database>.",
            otherwise = "jdbc:duckdb:data/warehouse.duckdb")
        String url,
    @Key("The PostgreSQL user.") @Nullable String user,
    @Key(value = "That user's password.", secret = true) @Nullable String password) {
  public static final String DUCKDB = "jdbc:duckdb:";

  public WarehouseConfig {
    boolean duckdb = url.startsWith(DUCKDB);
    InvalidKey.unless(
        duckdb || url.startsWith("jdbc:postgresql:"),
        "url",
        "the warehouse's url must be jdbc:duckdb:<file> or jdbc:postgresql://<host>/<database>");
    InvalidKey.unless(
        !duckdb || !(url.equals(DUCKDB) || url.contains(":memory:")),
        "url",
        "a DuckDB warehouse needs a file, as in jdbc:duckdb:data/warehouse.duckdb");
    InvalidKey.unless(
        !duckdb || (user == null && password == null),
        user == null ? "password" : "user",
        "a DuckDB warehouse has no user or password; for PostgreSQL, set url");
  }

  /**
   * One that a command line names. Its credentials are kept out of messages, as configured ones
   * are.
   */
  public static WarehouseConfig given(
      String url, @Nullable String user, @Nullable String password) {
    ConfiguredSecrets.inText(url);
    Stream.ofNullable(password).forEach(Secrets::register);
    return new WarehouseConfig(url, user, password);
  }
}
