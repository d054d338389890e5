package dev.pannier.io;

import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Opens the JDK's HTTP connections, as the AWS SDK uses them, with a timeout and through proxies. A
 * proxy's login for https needs the system property that `main` sets.
 */
public final class UrlConnections {
  private final Proxies proxies;
  private final Duration timeout;

  /** The JDK keeps connections and proxy logins for each authenticator, so each is made once. */
  private final Map<Proxies.Proxy, Authenticator> logins = new ConcurrentHashMap<>();

  public UrlConnections(Proxies proxies, Duration timeout) {
    this.proxies = proxies;
    this.timeout = timeout;
  }

  public HttpURLConnection open(URI uri) throws IOException {
    Proxies.Proxy proxy = proxies.forAddress(uri);
    Proxy way =
        proxy == null
            ? Proxy.NO_PROXY
            : new Proxy(
                Proxy.Type.HTTP, InetSocketAddress.createUnresolved(proxy.host(), proxy.port()));
    HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(way);

    int millis = (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
    connection.setConnectTimeout(millis);
    connection.setReadTimeout(millis);
    if (proxy != null) {
      connection.setAuthenticator(logins.computeIfAbsent(proxy, ProxyLogin::new));
    }
    return connection;
  }

  private static final class ProxyLogin extends Authenticator {
    private final Proxies.Proxy proxy;

    ProxyLogin(Proxies.Proxy proxy) {
      this.proxy = proxy;
    }

    @Override
    protected @Nullable PasswordAuthentication getPasswordAuthentication() {
      return getRequestorType() == RequestorType.PROXY && proxy.user() != null
          ? new PasswordAuthentication(proxy.user(), proxy.password().toCharArray())
          : null;
    }
  }
}
