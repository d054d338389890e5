package dev.pannier.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.pannier.io.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A real HTTP server on loopback, which answers as the test says and keeps what it was asked. */
public final class TestApi implements AutoCloseable {
  /** A request. Its target is as it was sent; its path and parameters are decoded. */
  public record Asked(
      String method,
      String target,
      String path,
      Map<String, String> query,
      Headers headers,
      String body) {
    public int number(String parameter) {
      return Integer.parseInt(query.getOrDefault(parameter, "0"));
    }

    public JsonNode json() {
      return Json.parse(body);
    }

    public String header(String name) {
      return headers.getFirst(name);
    }
  }

  /** A reply that writes itself. */
  public interface Answer {
    void write(HttpExchange exchange) throws IOException, InterruptedException;

    default Answer with(String header, String value) {
      return exchange -> {
        exchange.getResponseHeaders().add(header, value);
        write(exchange);
      };
    }
  }

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Asked> requests = new CopyOnWriteArrayList<>();
  private final Map<String, Function<Asked, Answer>> answers = new ConcurrentHashMap<>();

  public TestApi() {
    this(null);
  }

  /** Speaks HTTPS if it is given a context. */
  public TestApi(@Nullable SSLContext tls) {
    try {
      server = tls == null ? HttpServer.create() : HttpsServer.create();
      if (server instanceof HttpsServer secure) {
        secure.setHttpsConfigurator(new HttpsConfigurator(tls));
      }
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 128);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.setExecutor(threads);
    server.createContext("/", this::handle);
    server.start();
  }

  /** Answers the paths that begin so, where no longer beginning fits. Any other path gets a 404. */
  public void on(String start, Function<Asked, Answer> answer) {
    answers.put(start, answer);
  }

  public static Answer status(int status, String body) {
    return bytes(status, body.getBytes(UTF_8));
  }

  public static Answer bytes(int status, byte[] body) {
    return exchange -> {
      exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    };
  }

  /** A 200 with formatted JSON, in which single quotes stand for double ones. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static Answer json(String template, Object... arguments) {
    return status(200, template.formatted(arguments).replace('\'', '"'));
  }

  /** Records with the IDs from one number up to, but without, another. */
  public static String records(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> "{'id': " + id + "}").toList().toString();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      URI url = exchange.getRequestURI();
      Asked asked =
          new Asked(
              exchange.getRequestMethod(),
              url.toString(),
              url.getPath(),
              form(url.getRawQuery()),
              exchange.getRequestHeaders(),
              new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      requests.add(asked);
      answers.keySet().stream()
          .filter(asked.path()::startsWith)
          .max(Comparator.comparing(String::length))
          .map(start -> answers.get(start).apply(asked))
          .orElse(status(404, "{}"))
          .write(exchange);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  public static Map<String, String> form(String encoded) {
    Map<String, String> fields = new LinkedHashMap<>();
    for (String pair : encoded == null ? new String[0] : encoded.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      fields.merge(
          URLDecoder.decode(parts[0], UTF_8),
          parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8),
          (first, second) -> first + "|" + second);
    }
    return fields;
  }

  public String url() {
    return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:" + port();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  /** The requests since this was last called. */
  public List<Asked> take() {
    List<Asked> taken = List.copyOf(requests);
    requests.clear();
    return taken;
  }

  public List<String> takePaths() {
    return take().stream().map(Asked::path).toList();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
