package dev.pannier.source.jdbc;

import static java.util.Objects.requireNonNull;

import dev.pannier.error.FatalFailure;
import dev.pannier.io.Times;
import dev.pannier.source.CamelRoutes;
import dev.pannier.source.SourceContext;
import dev.pannier.values.Durations;
import dev.pannier.warehouse.MaskedErrors;
import dev.pannier.warehouse.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A database that routes read: one of its own, or the warehouse. */
record DatabaseClient(
    SourceContext context,
    CamelRoutes.Sender queries,
    Address address,
    ZoneId zone,
    RouteColumns routeColumns) {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseClient.class);
  private static final Pattern FILE =
      Pattern.compile("(jdbc:(?:duckdb|sqlite):)(?!:memory:|md:|file:)([^;?]+)(.*)");

  /** The driver's own limit comes later than the read timeout's, and ends a reading left behind. */
  private static final Duration SOCKET_MARGIN = Duration.ofSeconds(30);

  private static final Duration LONGEST_SOCKET_LIMIT = Duration.ofMillis(Integer.MAX_VALUE);

  /** Work on one connection. */
  interface Work<T> {
    T on(SourceConnection source) throws SQLException;
  }

  /**
   * Where a database is, and how long it may be silent.
   *
   * @param url null for the warehouse
   */
  record Address(
      @Nullable String url, @Nullable String user, @Nullable String password, Duration timeout) {}

  /** Does the work in a transaction that is rolled back, so that reading changes nothing. */
  <T> T read(String name, Work<T> work) {
    // Asking for Camel also puts the drivers of the lib folder in reach.
    context.camel().context();
    ReadTimeout readTimeout = new ReadTimeout(address.timeout());
    String url = address.url();
    try {
      return readTimeout.run(
          () -> {
            if (url == null || isWarehouseFile(url)) {
              return readWarehouse(readTimeout, work);
            }
            try (Connection connection = connect(name, url)) {
              return read(connection, Vendor.of(url), readTimeout, work);
            }
          });
    } catch (TimeoutException e) {
      throw new FatalFailure(
          "%s: the database sent nothing for %s, which is the timeout. Look for a lock on what is read, or a server that does not answer; for a slow query, raise timeout."
              .formatted(name, Durations.format(address.timeout())));
    } catch (SQLException e) {
      throw DriverErrors.ofReading(name, e);
    }
  }

  private <T> T readWarehouse(ReadTimeout readTimeout, Work<T> work) throws SQLException {
    // Waiting for a turn at the warehouse is no wait for a row.
    readTimeout.stopWaiting();
    try (Session session = context.warehouse().open()) {
      Vendor vendor = Vendor.of(warehouseUrl());
      if (vendor == Vendor.POSTGRESQL) {
        // The warehouse's limit is for statements that block readers while they wait.
        session.execute("set lock_timeout = 0");
      }
      return read(session.connection(), vendor, readTimeout, work);
    }
  }

  private <T> T read(Connection connection, Vendor vendor, ReadTimeout readTimeout, Work<T> work)
      throws SQLException {
    readTimeout.startWaiting();
    readTimeout.onTimeout(() -> connection.abort(Runnable::run));
    if (connection instanceof PGConnection postgres) {
      // Its statements cannot be cancelled once they have given rows.
      readTimeout.onTimeout(postgres::cancelQuery);
    }
    try {
      connection.setNetworkTimeout(Runnable::run, (int) socketLimit().toMillis());
    } catch (SQLException | AbstractMethodError e) {
      LOG.debug("the driver takes no network timeout: {}", e.toString());
    }
    ZoneOffset offset = zone.getRules().getOffset(Instant.now());
    vendor.begin(connection, zone, offset);
    SourceConnection source =
        new SourceConnection(queries, connection, vendor, zone, offset, readTimeout, routeColumns);
    try {
      return work.on(source);
    } catch (SQLException e) {
      readTimeout.startWaiting();
      throw MaskedErrors.reveal(e, connection, () -> work.on(source));
    } finally {
      rollBack(connection);
    }
  }

  private Duration socketLimit() {
    return Times.min(address.timeout().plus(SOCKET_MARGIN), LONGEST_SOCKET_LIMIT);
  }

  private static void rollBack(Connection connection) {
    try {
      connection.rollback();
    } catch (SQLException e) {
      LOG.debug("a connection that was only read from is lost: {}", DriverErrors.describe(e));
    }
  }

  private String warehouseUrl() {
    return context.project().settings().warehouse().url();
  }

  /** Opening that file a second time would release the warehouse's lock on it. */
  private boolean isWarehouseFile(String sourceUrl) {
    Path file = file(sourceUrl);
    Path warehouse = file(warehouseUrl());
    if (file == null || warehouse == null) {
      return false;
    }
    return (Files.exists(file) && Files.exists(warehouse))
        ? Uncheck.getAsBoolean(() -> Files.isSameFile(file, warehouse))
        : file.equals(warehouse);
  }

  private @Nullable Path file(String anyUrl) {
    Matcher match = FILE.matcher(anyUrl);
    return match.matches()
        ? context.project().folder().resolve(match.group(2)).toAbsolutePath().normalize()
        : null;
  }

  private Connection connect(String name, String written) {
    Vendor vendor = Vendor.of(written);
    Properties properties = new Properties();
    properties.putAll(vendor.properties(socketLimit()));
    if (address.user() != null) {
      properties.setProperty("user", address.user());
    }
    if (address.password() != null) {
      properties.setProperty("password", address.password());
    }
    String url = written;
    Matcher match = FILE.matcher(written);
    if (match.matches()) {
      Path file = requireNonNull(file(written));
      if (!Files.exists(file)) {
        throw new FatalFailure(name + ": there is no database file " + file + ". Check url.");
      }
      url = match.group(1) + file + match.group(3);
      if (vendor == Vendor.DUCKDB) {
        properties.setProperty("duckdb.read_only", "true");
      }
    }
    try {
      // DriverManager would not offer the drivers that were loaded from the project's lib folder.
      for (Driver driver : ServiceLoader.load(Driver.class)) {
        if (driver.acceptsURL(url)) {
          return driver.connect(url, properties);
        }
      }
    } catch (SQLException e) {
      throw DriverErrors.ofConnecting(name, e);
    }
    throw new FatalFailure(
        "%s: no driver takes this jdbc:%s: url. Check its form, or put the driver's jar in the project's lib folder; for MySQL, write jdbc:mariadb:."
            .formatted(name, written.split(":", 3)[1]));
  }
}
