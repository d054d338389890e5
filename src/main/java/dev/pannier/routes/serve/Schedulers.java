package dev.pannier.routes.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pannier.config.TableName;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.core.QuartzScheduler;
import org.quartz.core.QuartzSchedulerResources;
import org.quartz.impl.StdSchedulerFactory;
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
    return create(properties());
  }

  /** Asks for the warehouse at each connection, since its password may change. */
  static Quartz clustered(Supplier<Warehouse> warehouse) throws SchedulerException {
    createTables(warehouse.get());
    DBConnectionManager.getInstance().addConnectionProvider(NAME, new Connections(warehouse));
    Properties properties = properties();
    properties.setProperty("org.quartz.scheduler.instanceId", UUID.randomUUID().toString());
    properties.setProperty("org.quartz.scheduler.idleWaitTime", "2000");
    properties.setProperty("org.quartz.scheduler.dbFailureRetryInterval", "3000");
    properties.setProperty("org.quartz.jobStore.class", "org.quartz.impl.jdbcjobstore.JobStoreTX");
    properties.setProperty(
        "org.quartz.jobStore.driverDelegateClass",
        "org.quartz.impl.jdbcjobstore.PostgreSQLDelegate");
    properties.setProperty(
        "org.quartz.jobStore.driverDelegateInitString",
        "triggerPersistenceDelegateClasses=" + TimingTriggerStore.class.getName());
    properties.setProperty("org.quartz.jobStore.dataSource", NAME);
    properties.setProperty("org.quartz.jobStore.tablePrefix", "pannier_quartz.qrtz_");
    properties.setProperty("org.quartz.jobStore.isClustered", "true");
    properties.setProperty("org.quartz.jobStore.acquireTriggersWithinLock", "true");
    properties.setProperty("org.quartz.jobStore.clusterCheckinInterval", "3000");
    return create(properties);
  }

  private static Quartz create(Properties properties) throws SchedulerException {
    List<FiringThreads> threads = new ArrayList<>();
    Scheduler scheduler =
        new StdSchedulerFactory(properties) {
          @Override
          protected Scheduler instantiate(QuartzSchedulerResources parts, QuartzScheduler quartz) {
            threads.add((FiringThreads) parts.getThreadPool());
            return super.instantiate(parts, quartz);
          }
        }.getScheduler();
    return new Quartz(scheduler, threads.get(0));
  }

  private static Properties properties() {
    Properties properties = new Properties();
    properties.setProperty("org.quartz.scheduler.instanceName", NAME);
    properties.setProperty("org.quartz.scheduler.makeSchedulerThreadDaemon", "true");
    properties.setProperty("org.quartz.threadPool.class", FiringThreads.class.getName());
    return properties;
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
