package dev.pannier.serve;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Endpoint;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A project with a webhook and an API, for tests of `serve`. */
abstract class ServeFixture {
  static final String ONE_RECORD = "[{\"id\": 1}]";

  @TempDir Path folder;
  final Endpoint hook = new Endpoint();
  final Endpoint api = new Endpoint();

  /** What an API that hangs is waiting for. */
  final CompletableFuture<String> reply = new CompletableFuture<>();

  @AfterEach
  void stop() {
    reply.complete("[]");
    hook.close();
    api.close();
  }

  TestProject project(TestWarehouse warehouse) {
    TestProject project = new TestProject(folder, warehouse);
    project.configure(Serving.SERVER + hook.asWebhook());
    api.answer(query -> ONE_RECORD);
    return project;
  }

  void awaitAlerts(String... alerts) {
    until(() -> assertThat(hook.alerts()).containsExactly(alerts));
  }

  static void awaitPage(Serving serving, String path, String... parts) {
    until(() -> assertThat(serving.send("GET", path).body()).contains(parts));
  }

  static void askForRun(Serving serving, String route) throws IOException, InterruptedException {
    HttpResponse<String> reply = serving.send("POST", "/run?route=" + route);
    assertThat(reply.statusCode()).as(reply.body()).isBetween(200, 399);
  }
}
