package dev.pannier.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpServer;
import dev.pannier.io.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;

/** A web address on loopback that notes what it is sent, as an API or a webhook. */
public final class Endpoint implements AutoCloseable {
  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<String> accepted = new CopyOnWriteArrayList<>();
  private final AtomicInteger requests = new AtomicInteger();
  private volatile Function<String, String> answer = query -> "{}";

  public Endpoint() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            String sent = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            requests.incrementAndGet();
            String body = answer.apply(requireNonNullElse(exchange.getRequestURI().getQuery(), ""));
            if (body != null) {
              accepted.add(sent);
            }
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(body == null ? 500 : 200, 0);
            exchange.getResponseBody().write(requireNonNullElse(body, "{}").getBytes(UTF_8));
          }
        });
    server.start();
  }

  /** Answers each query string with JSON, or for null with HTTP 500. */
  public void answer(Function<String, String> answer) {
    this.answer = answer;
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/in";
  }

  /** The `source` line of a route that reads this address, and gives up at once. */
  public String asSource() {
    return "source: {http: {url: '" + url() + "', retry: {attempts: 1}}}\n";
  }

  /** The `alerts` line of a project that posts here. */
  public String asWebhook() {
    return "alerts: [{webhook: {url: '" + url() + "'}}]\n";
  }

  public int requests() {
    return requests.get();
  }

  public List<String> bodies() {
    return List.copyOf(accepted);
  }

  /** The alerts that were accepted, each as its route, event and subject. */
  public List<String> alerts() {
    return accepted.stream()
        .map(Json::parse)
        .map(
            alert ->
                Stream.of("route", "event", "subject")
                    .map(field -> alert.path(field).asText())
                    .collect(joining(" ")))
        .toList();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
