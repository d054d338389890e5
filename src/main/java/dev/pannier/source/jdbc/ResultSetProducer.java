package dev.pannier.source.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.camel.Exchange;
import org.apache.camel.component.jdbc.ConnectionStrategy;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.apache.camel.component.jdbc.JdbcPrepareStatementStrategy;
import org.apache.camel.component.jdbc.JdbcProducer;
import org.apache.camel.support.DefaultExchange;

/**
 * Camel JDBC, handing over the result set itself. Its row maps hold what `getObject` gives, which
 * cuts fractions off times, turns money into doubles, merges equal labels and drops the types.
 */
final class ResultSetProducer extends JdbcProducer {
  interface ResultReader {
    void read(ResultSet result) throws SQLException;
  }

  private final ResultReader reader;
  private boolean gaveRows;

  private ResultSetProducer(JdbcEndpoint endpoint, SourceConnection link, ResultReader reader) {
    super(
        endpoint,
        null,
        new Borrowed(cancellable(link)),
        0,
        Map.of("fetchSize", FetchSize.first(link.vendor())));
    this.reader = reader;
  }

  static void run(SourceConnection link, BoundSql sql, ResultReader reader) throws SQLException {
    JdbcEndpoint endpoint = new JdbcEndpoint();
    endpoint.setCamelContext(link.camel());
    endpoint.setResetAutoCommit(false);
    endpoint.setUseHeadersAsParameters(!sql.values().isEmpty());
    endpoint.setPrepareStatementStrategy(new Positional(sql));
    Exchange exchange = new DefaultExchange(link.camel());
    exchange.getIn().setBody(sql.text());
    ResultSetProducer producer = new ResultSetProducer(endpoint, link, reader);
    link.watchdog().startWaiting();
    try {
      producer.process(exchange);
    } catch (SQLException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
    if (!producer.gaveRows) {
      throw new SQLException("the statement gives no rows; it must be a single query");
    }
  }

  @Override
  protected boolean setResultSet(Exchange exchange, Connection connection, ResultSet result)
      throws SQLException {
    gaveRows = true;
    reader.read(result);
    return true;
  }

  /** Camel keeps its statement to itself, so the watchdog is told of it as it is made. */
  private static Connection cancellable(SourceConnection link) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            Object made = method.invoke(link.connection(), arguments);
            if (made instanceof Statement statement) {
              link.watchdog().onTimeout(statement::cancel);
            }
            return made;
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        };
    return (Connection)
        Proxy.newProxyInstance(
            ResultSetProducer.class.getClassLoader(), new Class<?>[] {Connection.class}, handler);
  }

  /** A connection that its owner closes. */
  private record Borrowed(Connection connection) implements ConnectionStrategy {
    @Override
    public Connection getConnection(DataSource unused) {
      return connection;
    }

    @Override
    public boolean isConnectionTransactional(Connection open, DataSource unused) {
      return true;
    }
  }

  /** Camel's own strategy finds `:?name` even inside quotes. */
  private record Positional(BoundSql sql) implements JdbcPrepareStatementStrategy {
    @Override
    public String prepareQuery(String query, boolean allowNamedParameters) {
      return query;
    }

    @Override
    public Iterator<?> createPopulateIterator(
        String query, String prepared, int count, Exchange exchange, Object body) {
      return sql.values().iterator();
    }

    @Override
    public void populateStatement(PreparedStatement statement, Iterator<?> values, int count)
        throws SQLException {
      sql.bind(statement);
    }
  }
}
