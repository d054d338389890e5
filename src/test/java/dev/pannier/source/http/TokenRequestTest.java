package dev.pannier.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenRequestTest {
  @Test
  void takesParamsAndFormEncodesTheClientsLogin(@TempDir Path folder) {
    try (TestApi api = new TestApi()) {
      api.on("/token", asked -> TestApi.json("{'access_token': 'granted-once'}"));
      api.on("/orders", asked -> TestApi.json("[{'id': 1}]"));
      TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
      project.route(
          "t",
          """
          source:
            http:
              url: %1$s/orders
              auth:
                type: oauth2
                token_url: %1$s/token
                client_id: "app:1"
                client_secret: "a+b c/ü"
                client_auth: basic
                params: {grant_type: account_credentials, account: 42, resource: ["https://a?b&c", d]}
          """
              .formatted(api.url()));

      project.run();

      TestApi.Asked asked = api.take().get(0);
      assertThat(asked.header("Authorization"))
          .isEqualTo(
              "Basic "
                  + Base64.getEncoder().encodeToString("app%3A1:a%2Bb+c%2F%C3%BC".getBytes(UTF_8)));
      assertThat(TestApi.form(asked.body()))
          .isEqualTo(
              Map.of(
                  "grant_type",
                  "account_credentials",
                  "account",
                  "42",
                  "resource",
                  "https://a?b&c|d"));
    }
  }
}
