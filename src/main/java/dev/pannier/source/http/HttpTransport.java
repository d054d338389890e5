package dev.pannier.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pannier.error.Failure;
import dev.pannier.values.Durations;
import java.io.IOException;
import java.net.SocketException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.component.http.HttpComponent;
import org.apache.camel.component.http.HttpEndpoint;
import org.apache.camel.component.http.HttpProducer;
import org.apache.camel.spi.HeaderFilterStrategy;
import org.apache.hc.client5.http.classic.methods.HttpUriRequest;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.DefaultConnectionKeepAliveStrategy;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.pool.ConnPoolControl;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * One attempt of a {@link HttpCall}, through Camel HTTP. The producer's own mapping to and from
 * message headers is replaced: it re-encodes addresses and splits values at commas, and it leaves
 * no way to end a reply that drips past its deadline.
 */
public final class HttpTransport extends HttpProducer {
  private static final String ATTEMPT = "PannierAttempt";

  /** The fan-out limits concurrency, so the pool must not. */
  private static final int CONNECTIONS = 4096;

  /** A firewall or NAT forgets an idle connection without a word, whatever the server promised. */
  private static final TimeValue LONGEST_IDLE = TimeValue.ofSeconds(20);

  private record Attempt(
      HttpCall call, URI url, HttpUriRequestBase request, ProxyRouting proxying) {}

  private final ScheduledExecutorService deadlines;

  private HttpTransport(HttpEndpoint endpoint, ScheduledExecutorService deadlines) {
    super(endpoint);
    this.deadlines = deadlines;
  }

  /** Uses a component of its own, so that the project's plain Camel routes keep the defaults. */
  public static HttpTransport in(CamelContext camel) throws Exception {
    HttpComponent http = new HttpComponent();
    http.setAutomaticRetriesDisabled(true);
    http.setCookieManagementDisabled(true);
    http.setRedirectHandlingDisabled(true);
    http.setUseSystemProperties(true);
    http.setConnectionsPerRoute(CONNECTIONS);
    http.setMaxTotalConnections(CONNECTIONS);
    http.setSkipRequestHeaders(true);
    http.setUserAgent("Pannier");
    camel.addService(http);
    // Every request brings its own address, so this one is never called.
    HttpEndpoint endpoint = (HttpEndpoint) http.createEndpoint("https://pannier.invalid");
    endpoint.setThrowExceptionOnFailure(false);
    endpoint.setHttpClientConfigurer(
        client -> {
          ProxyRouting.configure(client);
          client.setKeepAliveStrategy(
              (response, context) ->
                  DefaultConnectionKeepAliveStrategy.INSTANCE
                      .getKeepAliveDuration(response, context)
                      .min(LONGEST_IDLE));
        });
    camel.addService(endpoint);
    return new HttpTransport(
        endpoint,
        camel.getExecutorServiceManager().newSingleThreadScheduledExecutor(http, "http-deadline"));
  }

  @Override
  public void process(Exchange exchange) throws Exception {
    HttpCall call = exchange.getIn().getMandatoryBody(HttpCall.class);
    try {
      attempt(exchange, call);
    } catch (TransientFailure failure) {
      exchange.getIn().setHeader(Exchange.REDELIVERY_DELAY, call.pauseAfter(failure).toMillis());
      throw failure;
    }
  }

  private void attempt(Exchange exchange, HttpCall call) throws Exception {
    Request request = call.begin();
    Duration timeout = call.terms().timeout();
    HttpUriRequestBase sent = prepare(request, timeout);
    ProxyRouting proxying = new ProxyRouting(call.terms().proxies().forAddress(request.url()));
    exchange.setProperty(ATTEMPT, new Attempt(call, request.url(), sent, proxying));
    AtomicBoolean late = new AtomicBoolean();
    Runnable breakOff =
        () -> {
          late.set(true);
          sent.cancel();
        };
    Future<?> deadline = deadlines.schedule(breakOff, timeout.toMillis(), TimeUnit.MILLISECONDS);
    try {
      super.process(exchange);
    } catch (Failure | TransientFailure e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      if (late.get()) {
        closeIdleConnections();
        throw new TransientFailure(
            "timed out: no whole reply within the timeout of "
                + Durations.format(timeout)
                + proxying.way(),
            null);
      }
      if (e instanceof SSLHandshakeException && e.getCause() instanceof CertificateException) {
        throw new Failure(
            "%s: the server's certificate is not trusted (%s). Add its issuer to Java's trust store."
                .formatted(call.name(), e.getMessage()));
      }
      throw new TransientFailure(
          "the connection failed or the reply was cut off (" + cause(e) + ")" + proxying.way(),
          null);
    } finally {
      deadline.cancel(false);
    }
  }

  /** Where one pooled connection has gone silent, the next attempt would meet another. */
  private void closeIdleConnections() {
    if (getEndpoint().getClientConnectionManager() instanceof ConnPoolControl<?> pool) {
      pool.closeIdle(TimeValue.ZERO_MILLISECONDS);
    }
  }

  private static String cause(Exception failure) {
    String kind = failure.getClass().getSimpleName().replace("Exception", "");
    // A protocol error's message quotes the bytes that were received.
    boolean safe =
        failure instanceof SocketException
            || failure instanceof UnknownHostException
            || failure instanceof SSLException;
    return safe ? kind + ": " + failure.getMessage() : kind;
  }

  private static HttpUriRequestBase prepare(Request request, Duration timeout) {
    HttpUriRequestBase sent = new HttpUriRequestBase(request.method(), request.url());
    sent.setConfig(
        RequestConfig.custom()
            .setResponseTimeout(Timeout.of(timeout.plusSeconds(1)))
            .setAuthenticationEnabled(false)
            .setProtocolUpgradeEnabled(false)
            .build());
    sent.setHeader("Accept", "application/json");
    String body = request.bodyText();
    if (body != null) {
      sent.setHeader("Content-Type", "application/json");
      sent.setEntity(new ByteArrayEntity(body.getBytes(UTF_8), null));
    }
    request.headers().forEach(sent::setHeader);
    return sent;
  }

  @Override
  protected HttpUriRequest createMethod(Exchange exchange) {
    return attemptOf(exchange).request();
  }

  @Override
  protected <T> T executeMethod(
      Exchange exchange,
      HttpHost host,
      HttpUriRequest request,
      HttpClientResponseHandler<T> handler)
      throws IOException, HttpException {
    HttpClientContext context = attemptOf(exchange).proxying().context();
    return handler.handleResponse(getHttpClient().executeOpen(host, request, context));
  }

  private static Attempt attemptOf(Exchange exchange) {
    return requireNonNull(exchange.getProperty(ATTEMPT, Attempt.class));
  }

  @Override
  protected void populateResponse(
      Exchange exchange,
      HttpUriRequest request,
      ClassicHttpResponse response,
      HeaderFilterStrategy filter,
      int status)
      throws IOException {
    Attempt attempt = attemptOf(exchange);
    HttpCall call = attempt.call();
    HttpReply reply;
    try {
      attempt.proxying().refuseOwnReply(call.name(), status);
      reply = HttpReply.receive(call.name(), attempt.url(), response, call.terms().scratch());
    } catch (IOException | RuntimeException e) {
      // The producer would otherwise read the rest, to use the connection again.
      attempt.request().cancel();
      response.setEntity(null);
      throw e;
    }
    TransientFailure failure = TransientFailure.in(reply);
    if (failure != null) {
      reply.close();
      throw failure;
    }
    call.terms().outage().answered();
    exchange.getIn().setBody(reply);
  }
}
