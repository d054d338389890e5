package dev.pannier.warehouse.postgres;

import static java.util.Objects.requireNonNull;

import dev.pannier.warehouse.Dialect;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.WarehouseFailure;
import dev.pannier.warehouse.postgres.SpareConnections.Login;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Opens sessions, each with the settings that the guarantees need whatever the server's defaults.
 */
final class Connector {
  private static final int OLDEST_VERSION = 15;
  private static final String APPLICATION = "ApplicationName";

  /**
   * Each statement must see what was committed before it, as the checks for a lost lock do.
   * Compiling the plan of a statement that runs once costs more than it saves. On older minor
   * releases `discard all` drops the login's default role, which `reset role` brings back.
   */
  private static final String SETTINGS =
      """
      reset role; set timezone = 'UTC'; set standard_conforming_strings = on; set client_min_messages = warning;
      set default_transaction_isolation = 'read committed'; set lock_timeout = '30s';
      set jit = off; set work_mem = '64MB'; set temp_buffers = '128MB';
      """;

  /** With these the server ends the session of a client that has vanished, and frees its locks. */
  private static final String KEEPALIVE =
      """
      set tcp_keepalives_idle = %d; set tcp_keepalives_interval = %d; set tcp_keepalives_count = %d;
      set tcp_user_timeout = %d
      """;

  /**
   * Files are archived and messages acknowledged on the strength of a commit. A server on Windows
   * refuses to check for its client in mid-statement.
   */
  private static final String CONDITIONAL_SETTINGS =
      """
      select pg_backend_pid(), now(),
        set_config('synchronous_commit', case current_setting('synchronous_commit') when 'remote_apply' then 'remote_apply' else 'on' end, false),
        case when version() !~* 'windows|mingw|msvc|visual c' then set_config('client_connection_check_interval', '%ds', false) end
      """;

  private final String url;
  private final @Nullable String user;
  private final @Nullable String password;
  private final Timeouts timeouts;
  private final Dialect dialect = new PostgresDialect();
  private final SpareConnections spares = new SpareConnections();

  Connector(String url, @Nullable String user, @Nullable String password, Timeouts timeouts) {
    this.url = url;
    this.user = user;
    this.password = password;
    this.timeouts = timeouts;
  }

  /** A session whose connection may serve a later one. */
  Session connect() {
    Login spare = spares.take();
    if (spare != null) {
      try {
        Session session = session(spare, connection -> spares.offer(spare));
        session.execute("discard all");
        spare.connection().setClientInfo(APPLICATION, spare.application());
        return prepared(session, spare);
      } catch (SQLException | WarehouseFailure lost) {
        // The server may have restarted, which a new login finds out.
        SpareConnections.discard(spare);
        spares.dropAll();
      }
    }
    Login login = login();
    return firstSession(login, connection -> spares.offer(login));
  }

  /** One whose connection ends with it, and with that all that it holds. */
  Session connectAlone() {
    return firstSession(login(), Connection::close);
  }

  private Session firstSession(Login login, Session.Release release) {
    try {
      return prepared(session(login, release), login);
    } catch (RuntimeException e) {
      SpareConnections.discard(login);
      throw e;
    }
  }

  private Session session(Login login, Session.Release release) {
    return new Session(
        login.connection(), dialect, new PostgresPolicy(login.backend(), timeouts), release);
  }

  private Session prepared(Session session, Login login) {
    int seconds = timeouts.checkSeconds();
    long silence = timeouts.silence().toMillis();
    session.execute(
        SETTINGS
            + KEEPALIVE.formatted(Timeouts.CHECKS * seconds, seconds, Timeouts.CHECKS, silence));
    session.each(
        CONDITIONAL_SETTINGS.formatted(seconds),
        row -> login.backend().identify(new Backend.Identity(row.number(1), row.time(2))));
    return session;
  }

  void close() {
    spares.close();
  }

  private Login login() {
    Backend backend = new Backend(this::probe);
    try {
      Connection connection =
          WatchedSocketFactory.connect(
              () -> new WatchedSocket(backend, timeouts),
              properties -> connect(properties, Timeouts.CHECKS * timeouts.checkSeconds()));
      if (connection.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
        connection.close();
        throw new WarehouseFailure(
            describe() + " is too old: Pannier needs PostgreSQL " + OLDEST_VERSION + " or later",
            null);
      }
      return new Login(
          connection, backend, connection.getClientInfo(APPLICATION), System.nanoTime());
    } catch (SQLException e) {
      throw new WarehouseFailure(
          "cannot connect to the warehouse, %s: %s See warehouse in config/pannier.yaml."
              .formatted(describe(), WarehouseFailure.messageOf(e)),
          e);
    }
  }

  private Connection probe() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("socketTimeout", String.valueOf(timeouts.checkSeconds()));
    return connect(properties, timeouts.checkSeconds());
  }

  /** A parameter in the URL overrides a property. */
  private Connection connect(Properties properties, int loginSeconds) throws SQLException {
    properties.setProperty(APPLICATION, "pannier");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("loginTimeout", String.valueOf(loginSeconds));
    if (user != null) {
      properties.setProperty("user", user);
    }
    if (password != null) {
      properties.setProperty("password", password);
    }
    return requireNonNull(new org.postgresql.Driver().connect(url, properties));
  }

  String describe() {
    return "PostgreSQL at "
        + url.replaceFirst("^jdbc:postgresql:(//)?", "").replaceFirst("\\?.*", "");
  }
}
