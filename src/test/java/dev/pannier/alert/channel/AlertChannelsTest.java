package dev.pannier.alert.channel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.icegreen.greenmail.util.GreenMail;
import dev.pannier.alert.Alert;
import dev.pannier.alert.AlertSender;
import dev.pannier.camel.AlertRoutes;
import dev.pannier.camel.CamelRuntime;
import dev.pannier.camel.TemplateInstances;
import dev.pannier.config.AlertConfig;
import dev.pannier.config.AlertConfig.Webhook;
import dev.pannier.io.Proxies;
import dev.pannier.testing.MailServer;
import dev.pannier.testing.Ports;
import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertChannelsTest {
  private static final String PROXY_LOGIN =
      "Basic " + Base64.getEncoder().encodeToString("ann:pröxy@pass".getBytes(UTF_8));

  @TempDir Path folder;

  private final CamelRuntime camel = new CamelRuntime(getClass().getClassLoader());
  private final AlertSender sender = new AlertRoutes.Sender(new TemplateInstances(camel::context));

  @AfterEach
  void stopCamel() {
    camel.close();
  }

  private static WebhookMessage message(String url, String text) {
    return WebhookMessage.of(
        new Webhook(url, null, Proxies.NONE),
        new Alert(text, "t", Alert.Event.FAILED, "failed", Instant.EPOCH));
  }

  /** A project whose only route fails. */
  private TestProject failing(String alerts) {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.configure("alerts: [" + alerts + "]");
    project.route("t", "source: {jdbc: {table: absent}}");
    return project;
  }

  @ParameterizedTest
  @CsvSource({
    "https://hooks.slack.com/services/T/B/x, SLACK",
    "https://hooks.slack.com/triggers/T/1/x, JSON",
    "https://discord.com/api/webhooks/1/x, DISCORD",
    "https://ptb.discordapp.com/api/webhooks/1/x, DISCORD",
    "https://shop.webhook.office.com/webhookb2/x, TEAMS",
    "https://prod-1.westeurope.logic.azure.com:443/workflows/x, TEAMS",
    "https://a.b.environment.api.powerplatform.com/powerautomate/x, TEAMS",
    "https://notdiscord.com/hooks.slack.com, JSON"
  })
  void theAddressGivesTheFormat(String url, Webhook.Format format) {
    assertThat(WebhookMessage.format(new Webhook(url, null, Proxies.NONE))).isEqualTo(format);
  }

  @Test
  void textStaysTextAndFits() {
    String text = "<!channel> @everyone ``` *a* & " + "😀".repeat(3000);

    JsonNode slack = message("https://hooks.slack.com/services/x", text).body();
    assertThat(slack.path("text").asText()).startsWith("&lt;!channel&gt; @everyone ``` *a* &amp; ");
    assertThat(slack.path("mrkdwn").asBoolean(true)).isFalse();

    WebhookMessage discord =
        message("https://discord.com/api/webhooks/1/x/slack?thread_id=2", text);
    assertThat(discord.address())
        .hasToString("https://discord.com/api/webhooks/1/x?thread_id=2&wait=true");
    assertThat(discord.body().path("allowed_mentions")).hasToString("{\"parse\":[]}");
    assertThat(discord.body().path("content").asText())
        .hasSizeLessThanOrEqualTo(2000)
        .matches("```\n((?!``).)*😀…\n```");

    JsonNode teams = message("https://shop.webhook.office.com/x", text).body();
    JsonNode run = teams.at("/attachments/0/content/body/0/inlines/0");
    assertThat(run.path("type").asText()).isEqualTo("TextRun");
    assertThat(run.path("text").asText()).startsWith("<!channel> @everyone ``` *a* & ");
    assertThat(teams.toString().getBytes(UTF_8)).hasSizeLessThan(28_000);
  }

  @Test
  void aWebhookGoesThroughTheProxyInItsFormat() {
    try (TestApi proxy = new TestApi();
        TestApi hook = new TestApi()) {
      proxy.on("/", asked -> TestApi.status(200, "ok"));
      hook.on("/", asked -> TestApi.status(200, "ok"));
      TestProject project = failing("{webhook: {url: '" + hook.url() + "/in', format: discord}}");
      project.write(".env", "HTTP_PROXY=" + proxy.url().replace("//", "//ann:pröxy%40pass@"));

      project.expect(1, "run");

      assertThat(hook.take()).isEmpty();
      assertThat(proxy.take())
          .singleElement()
          .satisfies(
              asked -> {
                assertThat(asked.target()).startsWith(hook.url() + "/in");
                assertThat(asked.header("Proxy-Authorization")).isEqualTo(PROXY_LOGIN);
                assertThat(asked.json().path("content").asText()).contains("t failed");
              });

      project.environment().put("NO_PROXY", "127.0.0.1");
      project.route("t", "source: {jdbc: {query: select 1 as id}}");
      project.run();
      assertThat(proxy.take()).isEmpty();
      assertThat(hook.takePaths()).containsExactly("/in");
    }
  }

  @Test
  void aTunnelIsAskedForWithThePasswordAndItsRefusalIsNamed() throws IOException {
    try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + proxy.getLocalPort();
      Webhook webhook =
          new Webhook(
              "https://" + address + "/in",
              null,
              Proxies.of(Map.of("HTTPS_PROXY", "ann:pröxy@pass@" + address)));
      CompletableFuture<String> checked =
          CompletableFuture.supplyAsync(() -> sender.check(webhook));
      try (Socket client = proxy.accept()) {
        List<String> head =
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .toList();
        client
            .getOutputStream()
            .write("HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));

        assertThat(head)
            .contains("CONNECT " + address + " HTTP/1.1", "Proxy-Authorization: " + PROXY_LOGIN);
        assertThatThrownBy(checked::join).hasMessageContainingAll("HTTPS_PROXY refused", "403");
      }
    }
  }

  @Test
  void aSilentPeerIsNoticed() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
      int port = silent.getLocalPort();
      AlertConfig email =
          new AlertConfig.Email("127.0.0.1", port, null, null, null, "a@b", List.of("c@d"));
      CompletableFuture<String> mailed = CompletableFuture.supplyAsync(() -> sender.check(email));

      assertThatThrownBy(
              () -> sender.check(new Webhook("http://127.0.0.1:" + port, null, Proxies.NONE)))
          .hasMessageContaining("silent");
      assertThatThrownBy(mailed::join).hasMessageContaining("timed out");
    }
  }

  @Test
  void checkTriesEachChannelAndAlertsNobody() {
    GreenMail mail = MailServer.start();
    try (TestApi hook = new TestApi()) {
      mail.setUser("a@example.com", "loader", "the-right-one");
      String email =
          "{email: {host: 127.0.0.1, port: %d, from: a@example.com, to: b@example.com, %%s}},"
              .formatted(mail.getSmtp().getPort());
      TestProject project =
          failing(
              email.formatted("user: loader, password: the-right-one")
                  + email.formatted("user: loader, password: the-wrong-one")
                  + email.formatted("tls: true")
                  + "{webhook: {url: '%s/fires'}}, {webhook: {url: 'http://127.0.0.1:%d/fires'}}"
                      .formatted(hook.url(), Ports.reserve()));

      assertThat(project.expect(1, "check"))
          .containsPattern("alert 1 +ok")
          .containsPattern("alert 2 +failed")
          .containsPattern("alert 3 +failed .*STARTTLS")
          .containsPattern("alert 4 +ok")
          .containsPattern("alert 5 +failed")
          .doesNotContain("fires", "the-wrong-one");
      assertThat(hook.takePaths()).containsExactly("/");
      assertThat(mail.getReceivedMessages()).isEmpty();

      assertThat(failing(email.formatted("tls: true")).expect(1, "run")).contains("STARTTLS");
      assertThat(mail.getReceivedMessages()).isEmpty();
      failing(email.formatted("tls: false")).expect(1, "run");
      assertThat(mail.getReceivedMessages()).hasSize(1);
    } finally {
      mail.stop();
    }
  }
}
