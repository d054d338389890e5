package dev.pannier.io.http;

import dev.pannier.io.Proxies;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.impl.ChainElement;
import org.apache.hc.client5.http.impl.auth.BasicScheme;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Leads one attempt through its proxy, if it has one, and tells the proxy's replies apart. */
public final class ProxyRouting {
  private static final String PROXY = "pannier.proxy";
  private static final String CONNECTED = "pannier.connected";

  private final Proxies.@Nullable Proxy proxy;
  private final HttpClientContext context = HttpClientContext.create();

  public ProxyRouting(Proxies.@Nullable Proxy proxy) {
    this.proxy = proxy;
    if (proxy != null) {
      HttpHost host = new HttpHost(proxy.scheme(), proxy.host(), proxy.port());
      context.setAttribute(PROXY, host);
      if (proxy.user() != null) {
        // Unlike a header of the request, this goes with CONNECT, and never into the tunnel.
        BasicScheme login = new BasicScheme();
        login.initPreemptive(
            new UsernamePasswordCredentials(proxy.user(), proxy.password().toCharArray()));
        context.resetAuthExchange(host, login);
      }
    }
  }

  /** Where the variables name no proxy, Java's own settings apply. */
  static void configure(HttpClientBuilder client) {
    client.setRoutePlanner(
        new SystemDefaultRoutePlanner(null) {
          @Override
          protected @Nullable HttpHost determineProxy(HttpHost target, HttpContext context)
              throws HttpException {
            return context.getAttribute(PROXY) instanceof HttpHost proxy
                ? proxy
                : super.determineProxy(target, context);
          }
        });
    client.addExecInterceptorAfter(
        ChainElement.CONNECT.name(),
        CONNECTED,
        (request, scope, chain) -> {
          scope.clientContext.setAttribute(CONNECTED, true);
          return chain.proceed(request, scope);
        });
  }

  HttpClientContext context() {
    return context;
  }

  /** Null where the variables name none. */
  public Proxies.@Nullable Proxy proxy() {
    return proxy;
  }

  /** What a message calls the proxy, which Java's own settings may have chosen. */
  public String name() {
    return proxy == null ? "the proxy" : proxy.toString();
  }

  /** The client hands over a proxy's refusal of a tunnel as if the server had sent it. */
  public boolean isTunnelRefused() {
    return context.getAttribute(CONNECTED) == null;
  }
}
