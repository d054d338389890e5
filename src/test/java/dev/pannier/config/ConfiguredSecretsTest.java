package dev.pannier.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.error.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfiguredSecretsTest {
  /** Secrets outlive a test, so each case has its own. */
  private final String secret = "s-" + UUID.randomUUID().toString().substring(0, 7);

  @TempDir Path folder;

  private void read(String source, Map<String, String> environment) throws IOException {
    Files.createDirectories(folder.resolve("routes"));
    Files.writeString(folder.resolve("routes/t.yaml"), "source: {" + source + "}");
    Project.read(folder, environment);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http: {url: /, params: {api_key: '@@'}}",
        "http: {url: /, params: {key: ['@@']}}",
        "http: {url: /, params: {appid: '@@'}}",
        "http: {url: /, body: {login: {accessToken: '@@'}}}",
        "http: {url: /, body: {credentials: {value: '@@'}}}",
        "http: {url: /, body: [{name: password, value: '@@'}]}",
        "http: {url: /, body: 'user=ann&pass=@@&since={since}'}",
        "http: {url: /, body: '{\"secret\": \"@@\"}'}",
        "http: {url: /, body: {query: 'query { orders(token: \"@@\") { id } }'}}",
        "http: {url: /, body: '<s:Login><s:Password>@@</s:Password></s:Login>'}",
        "http: {url: /, each: {url: '/{id}', body: {token: '@@'}}}",
        "http: {url: /, headers: {Authorization: 'Token @@'}}",
        "http: {url: /, headers: {Cookie: 'theme=dark; session=@@'}}",
        "http: {url: '/orders?page=1&sig=@@'}",
        "http: {url: 'https://@@@host/'}",
        "http: {url: /, auth: {type: oauth2, token_url: /, client_id: a, client_secret: b, params:"
            + " {password: '@@'}}}",
        "jdbc: {table: t, url: 'jdbc:sqlserver://host;user=a;password={@@}'}",
        "jdbc: {table: t, url: 'jdbc:mariadb://ann:@@@host:3306/db'}",
        "jdbc: {table: t, url: 'jdbc:oracle:thin:ann/@@@host:1521/db'}",
        "kafka: {brokers: 'a:1', topic: t, properties: {ssl.key.password: '@@'}}",
        "kafka: {brokers: 'a:1', topic: t, properties: {sasl.jaas.config: 'Plain required"
            + " username=\"a\" password=\"@@\";'}}"
      })
  void aCredentialIsKnownByWhereItStands(String source) throws IOException {
    read(source.replaceFirst("@@", secret), Map.of());
    assertThat(Secrets.hide("<" + secret + ">")).isEqualTo("<***>");

    String other = secret.replace("s-", "v-");
    read(source.replaceFirst("@@", "\\${ANY}"), Map.of("ANY", other));
    assertThat(Secrets.hide("<" + other + ">")).isEqualTo("<***>");
  }

  @Test
  void numbersAndRandomValuesUnderAnyNameAreCredentialsToo() throws IOException {
    read(
        "http: {url: 'https://host/bot${A}/list', params: {pin: 73914628, k: '${B}', code:"
            + " Zm9vYmFy71YmF6cXV4OTk4Nw}}",
        Map.of("A", "91827364:AAfz", "B", "c0ffee42beef"));
    assertThat(Secrets.hide("73914628 91827364:AAfz c0ffee42beef Zm9vYmFy71YmF6cXV4OTk4Nw"))
        .isEqualTo("*** *** *** ***");
  }

  @Test
  void harmlessValuesStay() throws IOException {
    read(
        "http: {url: '${AUTH_URL}/list?pageToken=first', params: {sort_key: surname, author: annie,"
            + " token: '{since}', with_token: true, region: '${R}', from: '${D}', by:"
            + " '${SORT_KEY}'}, body: {auth: {type: plainly}, filters: [{key: colour, value:"
            + " mauve}]}}",
        Map.of(
            "AUTH_URL",
            "https://sso.example",
            "R",
            "eu-west-1",
            "D",
            "20260131",
            "SORT_KEY",
            "height"));
    String harmless =
        "https://sso.example first surname annie {since} true eu-west-1 20260131 height plainly"
            + " colour mauve";
    assertThat(Secrets.hide(harmless)).isEqualTo(harmless);
  }

  @ParameterizedTest
  @ValueSource(strings = {"auth: 'Bearer @@'", "auth: {type: bearer, token:@@}"})
  void anErrorDoesNotQuoteAMisplacedCredential(String auth) {
    assertThatThrownBy(() -> read("http: {url: /, " + auth.replace("@@", secret) + "}", Map.of()))
        .hasMessageStartingWith("routes/t.yaml:1")
        .hasMessageNotContaining(secret);
  }

  @Test
  void overlappingAndEncodedCredentialsAreHiddenWhole() {
    Secrets.register("ab\"c d/1");
    Secrets.register("d/1-tail");
    assertThat(Secrets.hide("ab\"c d/1-tail, ab\\\"c d/1, ab%22c+d%2F1, ab%22c%20d%2F1."))
        .isEqualTo("***, ***, ***, ***.");
  }

  @Test
  void renewalsDisplaceOnlyTheirOwnClientsOldTokens() {
    Secrets.register(secret);
    Secrets.registerIssued("quiet", "the-quiet-token");
    for (int renewal = 0; renewal < 10_000; renewal++) {
      Secrets.registerIssued("busy", "busy-" + renewal + "-token");
    }
    assertThat(
            Secrets.hide(secret + " the-quiet-token busy-9998-token busy-9999-token busy-0-token"))
        .isEqualTo("*** *** *** *** busy-0-token");
  }
}
