package dev.pannier.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** `pannier serve` on a thread of the test's JVM. Closing it stops it, and it must exit with 0. */
public final class Serving implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final int port = Ports.reserve();
  private final CompletableFuture<TestProject.Outcome> outcome = new CompletableFuture<>();
  private final Thread thread;

  /** The project's settings must hold {@link #SERVER}, or another `server` with this port. */
  public Serving(TestProject project) {
    this(project, () -> project.call("serve"));
  }

  /** The same, for something that serves in the command's stead until it is interrupted. */
  public Serving(TestProject project, Supplier<TestProject.Outcome> serve) {
    project.environment().put("PORT", String.valueOf(port));
    thread = new Thread(() -> outcome.complete(serve.get()), "serve");
    thread.start();
    Waiting.until(
        () -> {
          if (outcome.isDone()) {
            throw new IllegalStateException(outcome.get().said());
          }
          send("GET", "/health");
        });
  }

  public static final String SERVER = "server: {port: '${PORT:-8470}'}\n";

  public int port() {
    return port;
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Sends a request, with headers as names and values in turn. */
  public HttpResponse<String> send(String method, String path, String... headers)
      throws IOException, InterruptedException {
    return send(port, method, path, headers);
  }

  /** The same to a `serve` in another process. */
  public static HttpResponse<String> send(int port, String method, String path, String... headers)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .timeout(Duration.ofSeconds(30))
            .method(method, HttpRequest.BodyPublishers.noBody());
    return CLIENT.send(
        (headers.length == 0 ? request : request.headers(headers)).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  @Override
  public void close() {
    thread.interrupt();
    TestProject.Outcome ended = outcome.join();
    System.out.println(ended.said());
    assertThat(ended.exit()).as(ended.said()).isZero();
  }
}
