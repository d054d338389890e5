package dev.pannier.io.http;

import static java.util.Objects.requireNonNull;

import dev.pannier.error.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.component.http.HttpComponent;
import org.apache.camel.component.http.HttpEndpoint;
import org.apache.camel.component.http.HttpProducer;
import org.apache.camel.spi.HeaderFilterStrategy;
import org.apache.hc.client5.http.classic.methods.HttpUriRequest;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.impl.DefaultConnectionKeepAliveStrategy;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.pool.ConnPoolControl;
import org.apache.hc.core5.util.TimeValue;

/**
 * Camel HTTP's producer, for requests that are sent just as they were built. Its own mapping to and
 * from message headers is replaced: it re-encodes addresses and splits values at commas, and it
 * leaves no way to end a reply that drips past its deadline. It follows no redirect, and retries
 * nothing.
 */
public final class RequestProducer extends HttpProducer {
  private static final String ATTEMPT = "PannierAttempt";

  /** The fan-out limits concurrency, so the pool must not. */
  private static final int CONNECTIONS = 4096;

  /** A firewall or NAT forgets an idle connection without a word, whatever the server promised. */
  private static final TimeValue LONGEST_IDLE = TimeValue.ofSeconds(20);

  /** Reads a reply while its connection is open. */
  public interface ReplyReader<T> {
    T read(ClassicHttpResponse reply) throws IOException;
  }

  private record Attempt<T>(
      HttpUriRequestBase request,
      ProxyRouting proxying,
      ReplyReader<T> reader,
      AtomicReference<T> result) {
    void read(ClassicHttpResponse reply) throws IOException {
      result.set(reader.read(reply));
    }
  }

  private final ScheduledExecutorService deadlines;

  private RequestProducer(HttpEndpoint endpoint, ScheduledExecutorService deadlines) {
    super(endpoint);
    this.deadlines = deadlines;
  }

  /**
   * The context's one producer. It has a component of its own, so that the project's plain Camel
   * routes keep the defaults.
   */
  public static synchronized RequestProducer in(CamelContext camel) throws Exception {
    RequestProducer existing = camel.hasService(RequestProducer.class);
    if (existing != null) {
      return existing;
    }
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
    ScheduledExecutorService deadlines =
        camel.getExecutorServiceManager().newSingleThreadScheduledExecutor(http, "http-deadline");
    RequestProducer producer = new RequestProducer(endpoint, deadlines);
    camel.addService(producer);
    return producer;
  }

  /**
   * Sends a request once, under one deadline for connecting, sending and the whole reply.
   *
   * @throws TimeoutException if the deadline broke it off
   */
  public <T> T send(
      Exchange exchange,
      HttpUriRequestBase request,
      ProxyRouting proxying,
      Duration timeout,
      ReplyReader<T> reader)
      throws Exception {
    Attempt<T> attempt = new Attempt<>(request, proxying, reader, new AtomicReference<>());
    exchange.setProperty(ATTEMPT, attempt);
    AtomicBoolean late = new AtomicBoolean();
    Runnable breakOff =
        () -> {
          late.set(true);
          request.cancel();
        };
    Future<?> deadline = deadlines.schedule(breakOff, timeout.toMillis(), TimeUnit.MILLISECONDS);
    try {
      process(exchange);
      return requireNonNull(attempt.result().get());
    } catch (IOException | RuntimeException e) {
      if (!late.get() || e instanceof Failure) {
        throw e;
      }
      // Where one pooled connection has gone silent, the next attempt would meet another.
      if (getEndpoint().getClientConnectionManager() instanceof ConnPoolControl<?> pool) {
        pool.closeIdle(TimeValue.ZERO_MILLISECONDS);
      }
      throw new TimeoutException();
    } finally {
      deadline.cancel(false);
    }
  }

  /** Closes the connection. The producer would otherwise read the rest, to use it again. */
  public static void abandon(HttpUriRequestBase request, ClassicHttpResponse reply) {
    request.cancel();
    reply.setEntity(null);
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

  @Override
  protected void populateResponse(
      Exchange exchange,
      HttpUriRequest request,
      ClassicHttpResponse response,
      HeaderFilterStrategy filter,
      int status)
      throws IOException {
    Attempt<?> attempt = attemptOf(exchange);
    try {
      attempt.read(response);
    } catch (IOException | RuntimeException e) {
      abandon(attempt.request(), response);
      throw e;
    }
  }

  private static Attempt<?> attemptOf(Exchange exchange) {
    return requireNonNull(exchange.getProperty(ATTEMPT, Attempt.class));
  }
}
