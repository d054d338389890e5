package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import dev.pannier.config.bind.Variant;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A table or query of a database, or of the warehouse itself. */
@Variant("jdbc")
public record JdbcConfig(
    @Key("A connection from config/pannier.yaml.") @Nullable String connection,
    @Key("The database's JDBC URL. With neither this nor a connection, the warehouse is read.")
        @Nullable String url,
    @Key("The database user.") @Nullable String user,
    @Key(value = "That user's password.", secret = true) @Nullable String password,
    @Key("The table to read.") @Nullable String table,
    @Key("The query to run. :since and :until give the range.") @Nullable String query,
    @Key("The longest wait for the first or the next row: 10m unless set.")
        @Nullable Duration timeout,
    @Key("The zone of times that carry none.") @Nullable ZoneId timezone)
    implements SourceConfig {
  public JdbcConfig {
    InvalidKey.unless(
        (table == null) != (query == null), "query", "jdbc needs either table or query");
    InvalidKey.unless(
        connection == null || url == null, "url", "jdbc takes either connection or url");
    InvalidKey.unless(
        url == null || url.startsWith("jdbc:"),
        "url",
        "url must be a JDBC URL, such as jdbc:postgresql://host/database");
    InvalidKey.unless(
        url != null || (user == null && password == null),
        user == null ? "password" : "user",
        "user and password go with url");
    InvalidKey.unlessPositive(timeout, "timeout");
  }

  public boolean readsWarehouse() {
    return connection == null && url == null;
  }
}
