package dev.pannier.warehouse.postgres;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.net.SocketFactory;

/**
 * Gives the driver our sockets. It makes its factory from a class name and passes it only text, so
 * the way to make a socket waits here under a number.
 */
public final class WatchedSocketFactory extends SocketFactory {
  private static final String NUMBER = "pannierSockets";
  private static final AtomicLong NUMBERS = new AtomicLong();
  private static final Map<String, Supplier<Socket>> CONNECTING = new ConcurrentHashMap<>();

  /** Connects with the properties that it is given. */
  interface Login {
    Connection connect(Properties properties) throws SQLException;
  }

  private final Supplier<Socket> sockets;

  /** Called by the driver, possibly after the login has been given up. */
  public WatchedSocketFactory(Properties properties) {
    sockets = requireNonNullElse(CONNECTING.get(properties.getProperty(NUMBER, "")), Socket::new);
  }

  static Connection connect(Supplier<Socket> sockets, Login login) throws SQLException {
    String number = String.valueOf(NUMBERS.incrementAndGet());
    Properties properties = new Properties();
    properties.setProperty("socketFactory", WatchedSocketFactory.class.getName());
    properties.setProperty(NUMBER, number);
    CONNECTING.put(number, sockets);
    try {
      return login.connect(properties);
    } finally {
      CONNECTING.remove(number);
    }
  }

  @Override
  public Socket createSocket() {
    return sockets.get();
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket(InetAddress.getByName(host), port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(InetAddress.getByName(host), port, local, localPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    Socket socket = createSocket();
    socket.connect(new InetSocketAddress(host, port));
    return socket;
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    Socket socket = createSocket();
    socket.bind(new InetSocketAddress(local, localPort));
    socket.connect(new InetSocketAddress(host, port));
    return socket;
  }
}
