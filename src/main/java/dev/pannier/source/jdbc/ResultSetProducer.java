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

/**
 * Camel JDBC, handing over the result set itself. Its row maps hold what `getObject` gives, which
 * cuts fractions off times, turns money into doubles, merges equal labels and drops the types.
 */
public final class ResultSetProducer extends JdbcProducer {

  private final SourceQuery.ResultReader reader;
  private boolean gaveRows;

  private ResultSetProducer(
      JdbcEndpoint endpoint, SourceConnection source, SourceQuery.ResultReader reader) {
    super(
        endpoint,
        null,
        new Lender(lent(source)),
        0,
        Map.of("fetchSize", FetchSize.first(source.vendor())));
    this.reader = reader;
  }

  /** Camel binds a producer to one source of connections, so each query gets its own. */
  public static void execute(Exchange exchange) throws Exception {
    SourceQuery query = exchange.getIn().getMandatoryBody(SourceQuery.class);
    JdbcEndpoint endpoint = new JdbcEndpoint();
    endpoint.setCamelContext(exchange.getContext());
    endpoint.setResetAutoCommit(false);
    endpoint.setUseHeadersAsParameters(!query.sql().values().isEmpty());
    endpoint.setPrepareStatementStrategy(new Positional(query.sql()));
    exchange.getIn().setBody(query.sql().text());
    ResultSetProducer producer = new ResultSetProducer(endpoint, query.source(), query.reader());
    query.source().readTimeout().startWaiting();
    producer.process(exchange);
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

  /**
   * The connection as Camel gets it. Camel would close it after one query, and keeps its statement
   * to itself, so the timeout is told of that as it is made.
   */
  private static Connection lent(SourceConnection source) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("close")) {
            return null;
          }
          try {
            Object made = method.invoke(source.connection(), arguments);
            if (made instanceof Statement statement) {
              source.readTimeout().onTimeout(statement::cancel);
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

  private record Lender(Connection connection) implements ConnectionStrategy {
    @Override
    public Connection getConnection(DataSource unused) {
      return connection;
    }

    @Override
    public boolean isConnectionTransactional(Connection open, DataSource unused) {
      return false;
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
