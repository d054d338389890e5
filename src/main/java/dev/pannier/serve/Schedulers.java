package dev.pannier.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pannier.record.TableName;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.DirectSchedulerFactory;
import org.quartz.impl.jdbcjobstore.InvalidConfigurationException;
import org.quartz.impl.jdbcjobstore.JobStoreTX;
import org.quartz.impl.jdbcjobstore.PostgreSQLDelegate;
import org.quartz.simpl.RAMJobStore;
import org.quartz.spi.JobStore;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;

/** Sets Quartz up: in memory, or with a job store in the warehouse that several processes share. */
final class Schedulers {
  private static final String NAME = "pannier";
  private static final String TABLES = "/org/quartz/impl/jdbcjobstore/tables_postgres.sql";

  private Schedulers() {}

  /** A scheduler, and the threads that it fires on. */
  record Quartz(Scheduler scheduler, FiringThreads threads) {}

  static Quartz local() throws SchedulerException {
    return create(new RAMJobStore(), NAME, Duration.ofSeconds(30));
  }

  /** Asks for the warehouse at each connection, since its password may change. */
  static Quartz clustered(Supplier<Warehouse> warehouse) throws SchedulerException {
    createTables(warehouse.get());
    DBConnectionManager.getInstance().addConnectionProvider(NAME, new Connections(warehouse));
    JobStoreTX store = new JobStoreTX();
    try {
      store.setDriverDelegateClass(PostgreSQLDelegate.class.getName());
      store.setDriverDelegateInitString(
          "triggerPersistenceDelegateClasses=" + TimingTriggerStore.class.getName());
    } catch (InvalidConfigurationException e) {
      throw new SchedulerException(e);
    }
    store.setDataSource(NAME);
    store.setTablePrefix("pannier_quartz.qrtz_");
    store.setIsClustered(true);
    store.setAcquireTriggersWithinLock(true);
    store.setClusterCheckinInterval(3000);
    store.setDbRetryInterval(3000);
    return create(store, UUID.randomUUID().toString(), Duration.ofSeconds(2));
  }

  private static Quartz create(JobStore store, String node, Duration idleWait)
      throws SchedulerException {
    store.setInstanceName(NAME);
    store.setInstanceId(node);
    FiringThreads threads = new FiringThreads();
    DirectSchedulerFactory factory = DirectSchedulerFactory.getInstance();
    factory.createScheduler(
        NAME,
        node,
        threads,
        store,
        /* rmiRegistryHost= */ null,
        /* rmiRegistryPort= */ 0,
        idleWait.toMillis(),
        /* dbFailureRetryInterval= */ -1);
    return new Quartz(factory.getScheduler(NAME), threads);
  }

  /**
   * Of Quartz's own script only the CREATE statements are run: it begins by dropping everything.
   */
  private static void createTables(Warehouse warehouse) {
    try (Warehouse.Lock lock = warehouse.lock(".quartz", () -> {});
        Session session = warehouse.open();
        InputStream script = requireNonNull(Scheduler.class.getResourceAsStream(TABLES))) {
      if (!session.columns(new TableName("pannier_quartz", "qrtz_locks")).isEmpty()) {
        return;
      }
      List<String> statements =
          Stream.of(new String(script.readAllBytes(), UTF_8).split(";", -1))
              .map(String::strip)
              .filter(statement -> statement.startsWith("CREATE"))
              .toList();
      session.transaction(
          () -> {
            session.execute(
                "create schema if not exists pannier_quartz; set local search_path ="
                    + " pannier_quartz");
            statements.forEach(session::execute);
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Connections(Supplier<Warehouse> warehouse) implements ConnectionProvider {
    @Override
    public Connection getConnection() {
      return warehouse.get().open().connection();
    }

    @Override
    public void initialize() {}

    @Override
    public void shutdown() {}
  }
}
