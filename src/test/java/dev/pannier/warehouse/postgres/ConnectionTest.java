package dev.pannier.warehouse.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.state.Migrations;
import dev.pannier.testing.Postgres;
import dev.pannier.testing.Relay;
import dev.pannier.testing.Waiting;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.BulkWriter;
import dev.pannier.warehouse.Column;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.StateSchema;
import dev.pannier.warehouse.Warehouse;
import dev.pannier.warehouse.WarehouseFailure;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A session's settings, and how it ends when the other side does not answer. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ConnectionTest {
  private static final Timeouts BRIEF = new Timeouts(Duration.ofMillis(200), Duration.ZERO);

  private final String url = Postgres.newDatabase();
  private final Relay relay = new Relay(url);
  private final Warehouse direct = warehouse(url, Timeouts.DEFAULT);
  private final Warehouse relayed = warehouse(relay.url(), BRIEF);

  private static Warehouse warehouse(String url, Timeouts timeouts) {
    return new PostgresWarehouse(url, "postgres", null, Migrations.POSTGRES, timeouts);
  }

  /** Under the brief timeouts, a login that a busy machine holds up counts as a silent server. */
  private static <T> T loggedIn(Callable<T> login) {
    return Awaitility.await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMinutes(1))
        .ignoreException(WarehouseFailure.class)
        .until(login, Objects::nonNull);
  }

  @AfterEach
  void closeRelay() throws IOException {
    relay.close();
  }

  @ParameterizedTest
  @CsvSource({"off,on", "local,on", "remote_apply,remote_apply"})
  void theServersDefaultsWeakenNothing(String servers, String ours) {
    String alter = "alter database " + url.substring(url.lastIndexOf('/') + 1) + " set ";
    Postgres.execute(
        url,
        alter
            + "synchronous_commit = "
            + servers
            + "; "
            + alter
            + "default_transaction_isolation = serializable");
    try (Session session = direct.open()) {
      assertThat(
              session.list(
                  "select current_setting(unnest(array['synchronous_commit',"
                      + " 'transaction_isolation', 'tcp_keepalives_idle',"
                      + " 'client_connection_check_interval']))",
                  row -> row.text(1)))
          .containsExactly(ours, "read committed", "30", "10s");
    }
  }

  @Test
  void aSessionInheritsNothingFromTheOneBefore() {
    try (Session session = direct.open()) {
      session.execute(
          "create temporary table left_over (n int); set search_path = elsewhere; set timezone ="
              + " 'Asia/Tokyo'");
      session.execute("select pg_advisory_lock(1)");
    }
    try (Session session = direct.open()) {
      String state =
          "select concat_ws(' ', to_regclass('left_over'), current_schema(),"
              + " current_setting('timezone'), current_setting('application_name'), (select"
              + " count(*) from pg_locks where pid = pg_backend_pid() and locktype = 'advisory'))";
      assertThat(session.list(state, row -> row.text(1))).containsExactly("public UTC pannier 0");
    }
  }

  @Test
  void aLoginKeepsItsDefaultRoleWhenItsConnectionIsUsedAgain() {
    String name = url.substring(url.lastIndexOf('/') + 1);
    Postgres.execute(
        url,
        "create role @owner; create role @loader login in role @owner; alter role @loader set role @owner"
            .replace("@", name + "_"));
    try (Warehouse warehouse =
        new PostgresWarehouse(url, name + "_loader", null, StateSchema.NONE)) {
      Set<Long> processes = new HashSet<>();
      Waiting.until(
          () -> {
            try (Session session = warehouse.open()) {
              assertThat(processes.add(session.number("select pg_backend_pid()")))
                  .as("a new login")
                  .isFalse();
            }
          });
      try (Session session = warehouse.open()) {
        assertThat(session.list("select current_user", row -> row.text(1)))
            .containsExactly(name + "_owner");
      }
    }
  }

  @Test
  void aClosedSessionCannotReachTheConnectionOfTheNext() {
    Session closed = direct.open();
    closed.close();
    try (Session next = direct.open()) {
      assertThatThrownBy(() -> closed.execute("create table t (n int)"))
          .hasMessageContaining("has ended");
      assertThatThrownBy(() -> closed.transaction(() -> {})).hasMessageContaining("has ended");
      assertThatThrownBy(closed::connection).hasMessageContaining("has ended");
      assertThat(next.number("select count(to_regclass('t'))")).isZero();
    }
  }

  @Test
  void anInterruptedThreadLeavesNoConnectionToOthers() throws SQLException {
    Connection connection;
    try (Session session = direct.open()) {
      connection = session.connection();
      Thread.currentThread().interrupt();
    }
    assertThat(Thread.interrupted()).isTrue();
    assertThat(connection.isClosed()).isTrue();
  }

  @Test
  void theLockOfADestinationEndsWithItsSession() throws SQLException {
    try (Warehouse destination =
        PostgresWarehouse.ofDestination(url, "postgres", null, Duration.ZERO)) {
      Connection connection;
      try (Session session = destination.open()) {
        session.execute("select pg_advisory_lock(1)");
        connection = session.connection();
      }
      // A spare connection would free the lock too, but only after a pause.
      assertThat(connection.isClosed()).isTrue();
      try (Session other = direct.open()) {
        Waiting.until(
            () -> assertThat(other.number("select pg_try_advisory_lock(1)::int")).isOne());
      }
    }
  }

  @Test
  void aConnectionThatDiedBetweenSessionsIsReplaced() {
    long process = direct.ask(session -> session.number("select pg_backend_pid()"));
    Postgres.execute(url, "select pg_terminate_backend(" + process + ", 60000)");

    long next = direct.ask(session -> session.number("select pg_backend_pid()"));

    assertThat(next).isNotEqualTo(process);
  }

  @Test
  void aLongStatementIsWaitedFor() {
    try (Session session = loggedIn(relayed::open)) {
      assertThat(session.number("select 7 from pg_sleep(2)")).isEqualTo(7);
    }
  }

  @Test
  void aServerThatNeverGreetsFailsTheLogin() {
    relay.silenceAll();
    assertThatThrownBy(relayed::open).hasMessageContaining("cannot connect to the warehouse");
  }

  @Test
  void aServerThatStopsAnsweringFailsTheStatement() {
    try (Session session = loggedIn(relayed::open)) {
      relay.silenceAll();
      assertThatThrownBy(() -> session.number("select 1"))
          .hasMessageContaining("stopped answering");
    }
  }

  @Test
  void aConnectionThatPassesNothingFailsABulkWriteAndFreesItsLocks() {
    try (Session session = loggedIn(relayed::open)) {
      session.execute("select pg_advisory_lock(1)");
      BulkWriter bulk =
          session.bulk(session.createTemporary("t", List.of(new Column("v", ColumnType.TEXT))));
      String value = "x".repeat(1 << 20);
      bulk.row(value);
      relay.silenceOpenConnections();
      assertThatThrownBy(
              () -> {
                while (true) {
                  bulk.row(value);
                }
              })
          .hasMessageContaining("stopped answering");
    }
    try (Session other = direct.open()) {
      Waiting.until(() -> assertThat(other.number("select pg_try_advisory_lock(1)::int")).isOne());
    }
  }

  @Test
  void theLockOfAVanishedClientIsFreedAndThatOfALiveOneIsNot() {
    try (Warehouse.Lock live = loggedIn(() -> warehouse(url, BRIEF).lock("live", () -> {}));
        Warehouse.Lock vanished = loggedIn(() -> relayed.lock("vanished", () -> {}));
        Session session = direct.open()) {
      relay.silenceAll();
      try (Warehouse.Lock taken = direct.lock("vanished", () -> {})) {
        assertThat(
                session.number(
                    "select count(*) from pg_locks join pg_database d on d.oid = database where"
                        + " locktype = 'advisory' and datname = current_database()"))
            .isEqualTo(2);
      }
    }
  }

  @Test
  void aChangeThatNeverGetsItsTableNamesTheReader() throws SQLException {
    Postgres.execute(url, "create table t (id bigint)");
    try (Connection reader = Postgres.connect(url + "?ApplicationName=dashboard");
        Session session =
            warehouse(url, new Timeouts(Timeouts.DEFAULT.check(), Duration.ZERO)).open()) {
      reader.setAutoCommit(false);
      reader.createStatement().execute("select 'private' from t");
      assertThatThrownBy(() -> session.execute("truncate table t"))
          .hasMessageContaining("user postgres, application dashboard")
          .hasMessageNotContaining("private");
    }
  }
}
