package dev.pannier.source.jdbc;

import static java.util.Objects.requireNonNull;

import dev.pannier.common.Failure;
import dev.pannier.source.SourceContext;
import dev.pannier.source.polled.FatalFailure;
import dev.pannier.warehouse.MaskedErrors;
import dev.pannier.warehouse.Session;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A database that routes read: one of its own, or the warehouse. */
final class Database {
  private static final Pattern FILE =
      Pattern.compile("(jdbc:(?:duckdb|sqlite):)(?!:memory:|md:|file:)([^;?]+)(.*)");
  private static final Pattern QUOTED = Pattern.compile("['\"(].*");

  /** Work on one connection. */
  interface Work<T> {
    T on(Link link) throws SQLException;
  }

  private final SourceContext context;
  private final @Nullable String url;
  private final Properties login = new Properties();
  private final ZoneId zone;

  /** Without a URL it is the warehouse. */
  Database(
      SourceContext context,
      @Nullable String url,
      @Nullable String user,
      @Nullable String password,
      ZoneId zone) {
    this.context = context;
    this.url = url;
    this.zone = zone;
    if (user != null) {
      login.setProperty("user", user);
    }
    if (password != null) {
      login.setProperty("password", password);
    }
  }

  ZoneId zone() {
    return zone;
  }

  /** Does the work in a transaction that is rolled back, so that reading changes nothing. */
  <T> T read(String name, Work<T> work) {
    // Asking for Camel also puts the drivers of the lib folder in reach.
    CamelContext camel = context.camel();
    try {
      if (url == null || isWarehouseFile(url)) {
        try (Session session = context.warehouse().open()) {
          return read(camel, session.connection(), Vendor.of(warehouseUrl()), work);
        }
      }
      try (Connection connection = connect(name, url)) {
        return read(camel, connection, Vendor.of(url), work);
      }
    } catch (SQLException e) {
      throw new Failure(
          name + ": the database says: " + describe(e) + " Check the route's table or query.");
    }
  }

  private <T> T read(CamelContext camel, Connection connection, Vendor vendor, Work<T> work)
      throws SQLException {
    // PostgreSQL streams a result only inside a transaction.
    connection.setAutoCommit(false);
    ZoneOffset offset = zone.getRules().getOffset(Instant.now());
    String setting = vendor.settingOf(zone, offset);
    if (setting != null) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(setting);
      }
    }
    Link link = new Link(camel, connection, vendor, zone, offset);
    try {
      return work.on(link);
    } catch (SQLException e) {
      throw MaskedErrors.reveal(e, connection, () -> work.on(link));
    } finally {
      rollBack(connection);
    }
  }

  private static void rollBack(Connection connection) {
    try {
      connection.rollback();
    } catch (SQLException e) {
      LoggerFactory.getLogger(Database.class)
          .debug("a connection that was only read from is lost: {}", describe(e));
    }
  }

  private String warehouseUrl() {
    return context.project().settings().warehouse().url();
  }

  /** Opening that file a second time would release the warehouse's lock on it. */
  private boolean isWarehouseFile(String sourceUrl) {
    Path file = file(sourceUrl);
    Path warehouse = file(warehouseUrl());
    try {
      return file != null
          && warehouse != null
          && (file.equals(warehouse)
              || (Files.exists(file)
                  && Files.exists(warehouse)
                  && Files.isSameFile(file, warehouse)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
    properties.putAll(vendor.properties());
    properties.putAll(login);
    String address = written;
    Matcher match = FILE.matcher(written);
    if (match.matches()) {
      Path file = requireNonNull(file(written));
      if (!Files.exists(file)) {
        throw new FatalFailure(name + ": there is no database file " + file + ". Check url.");
      }
      address = match.group(1) + file + match.group(3);
      if (vendor == Vendor.DUCKDB) {
        properties.setProperty("duckdb.read_only", "true");
      }
    }
    try {
      // DriverManager would not offer the drivers that were loaded from the project's lib folder.
      for (Driver driver : ServiceLoader.load(Driver.class)) {
        if (driver.acceptsURL(address)) {
          return driver.connect(address, properties);
        }
      }
    } catch (SQLException e) {
      throw new FatalFailure(
          name
              + ": cannot connect to the database: "
              + describe(e)
              + " Check url, user and password.");
    }
    throw new FatalFailure(
        "%s: no driver takes this jdbc:%s: url. Check its form, or put the driver's jar in the project's lib folder; for MySQL, write jdbc:mariadb:."
            .formatted(name, written.split(":", 3)[1]));
  }

  /** The first line, without the values that a database quotes when it cannot convert them. */
  private static String describe(SQLException refusal) {
    String all = String.valueOf(refusal.getMessage());
    String first =
        all.lines()
            .filter(line -> !line.isBlank() && !line.contains("pending query result"))
            .findFirst()
            .orElse(all)
            .replaceFirst("^(ERROR|Error): ", "");
    boolean aboutValue =
        String.valueOf(refusal.getSQLState()).startsWith("22")
            || first.matches("(?i).*(conversion|out of range|invalid input).*");
    String said = aboutValue ? QUOTED.matcher(first).replaceFirst("…") : first;
    return said.matches(".*[.!?…]") ? said : said + ".";
  }
}
