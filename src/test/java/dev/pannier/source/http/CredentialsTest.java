package dev.pannier.source.http;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.status;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.ApiFixture;
import dev.pannier.testing.TestApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CredentialsTest extends ApiFixture {
  @Test
  void credentialsReachTheirOriginAndNoOther() {
    try (TestApi other = new TestApi()) {
      other.on("/", r -> json("[{'id': 1}]"));
      api.on(
          "/",
          r ->
              status(302, "").with("Location", other.url() + r.target()).with("Set-Cookie", "s=1"));
      keyed("a_bearer", "auth: {type: bearer, token: hush-1}");
      keyed("b_basic", "auth: {type: basic, username: me, password: hush-2}");
      keyed(
          "c_header",
          "auth: {type: api_key, name: X-Key, api_key: hush-3}, headers: {X-Own: 'hush-4, x'}");
      keyed("d_query", "auth: {type: api_key, name: k, api_key: hush-5&, location: query}");

      assertThat(project.expect(0, "collect", "--verbose")).doesNotContain("hush");

      List<TestApi.Asked> own = api.take();
      assertThat(own.get(0).header("Authorization")).isEqualTo("Bearer hush-1");
      assertThat(own.get(1).header("Authorization")).isEqualTo("Basic bWU6aHVzaC0y");
      assertThat(own.get(2).header("X-Key") + own.get(2).header("X-Own"))
          .isEqualTo("hush-3hush-4, x");
      assertThat(own.get(3).query()).containsEntry("k", "hush-5&");
      assertThat(other.take())
          .hasSize(4)
          .allSatisfy(
              r ->
                  assertThat(r.target() + r.headers().entrySet())
                      .doesNotContain("hush", "Authorization", "Cookie"));
    }
  }

  @Test
  void aCredentialUnderParamsOrBodyStaysAtItsOriginWhateverItsType() {
    Map<String, String> options =
        Map.of(
            "text", "params: {api_key: 'hush/1 2'}",
            "number", "params: {key: 7}",
            "brief", "params: {token: zq9}",
            "listed", "params: {access_keys: [zq9], token: [zq9, zq8]}",
            "variable", "params: {k: '${SHOP_SECRET}'}",
            "nested", "body: {auth: {code: 987}}",
            "form", "body: 'a=1&password=zq9'",
            "graph", "body: {query: '{ items(apiKey: \"zq9\") { id } }'}",
            "wrapped", "params: {token: zq9}",
            "linked", "params: {token: zq9}");
    project.environment().put("SHOP_SECRET", "zq9");
    try (TestApi other = new TestApi()) {
      other.on("/", r -> json("[{'id': 1}]"));
      api.on("/", r -> status(307, "").with("Location", other.url() + r.target()));
      api.on(
          "/wrapped",
          r -> status(302, "").with("Location", other.url() + "/?to=" + Urls.encode(r.target())));
      api.on("/linked", r -> json("[]").with("Link", "<" + other.url() + "/zq9/2>; rel=next"));
      options.forEach(this::keyed);
      keyed("client", "auth: {type: oauth2, token_url: API/t, client_id: me, client_secret: zq9}");

      assertThat(project.expect(1, "collect", "--verbose")).doesNotContain("hush", "zq9");

      assertThat(other.take()).isEmpty();
      assertThat(outcomes().values())
          .hasSize(11)
          .allSatisfy(said -> assertThat(said).contains("credentials go only to"));
    }
  }

  @Test
  void aLinkToAnotherOriginKeepsHarmlessParametersAndItsOwnSignature() {
    try (TestApi other = new TestApi()) {
      other.on("/", r -> json("[{'id': 1}]"));
      String target = "/file?sort_key=name&author=ann&page=1&token=signed";
      api.on("/", r -> status(307, "").with("Location", other.url() + target));
      keyed("t", "params: {sort_key: name, author: ann, pin: 1}, body: {filters: [{key: status}]}");
      project.run();
      assertThat(other.take()).extracting(TestApi.Asked::target).containsExactly(target);
    }
  }

  @Test
  void aConnectionsRoutesShareOneTokenWhichIsRenewedWhenRefused() {
    AtomicInteger issued = new AtomicInteger();
    AtomicInteger revoked = new AtomicInteger();
    api.on(
        "/token",
        r ->
            json(
                "{'access_token': 'hush-%d', 'refresh_token': 'again-%1$d', 'expires_in': 3600}",
                issued.incrementAndGet()));
    api.on(
        "/v1/",
        r -> {
          int token =
              Integer.parseInt(r.header("Authorization").substring("Bearer hush-".length()));
          if (token <= revoked.get()) {
            return status(401, "");
          }
          if (r.path().endsWith("/b")) {
            revoked.set(token);
          }
          return json("[{'id': 1}]");
        });
    project.configure(
        "connections: {shop: {base_url: '%s/v1', rate_limit: 50/s, auth: {type: oauth2, token_url: '%1$s/token', client_id: me, client_secret: a&b=c, refresh_token: again-0, scopes: [x, y]}}}"
            .formatted(api.url()));
    for (String name : List.of("a", "b", "c")) {
      route(name, "source: {http: {connection: shop, url: /" + name + "}}\nprimary_key: id");
    }

    project.expect(0, "collect");

    List<TestApi.Asked> asked = api.take();
    assertThat(asked)
        .extracting(TestApi.Asked::path)
        .containsExactly("/token", "/v1/a", "/v1/b", "/v1/c", "/token", "/v1/c");
    assertThat(TestApi.form(asked.get(4).body()))
        .isEqualTo(
            Map.of(
                "grant_type",
                "refresh_token",
                "refresh_token",
                "again-1",
                "scope",
                "x y",
                "client_id",
                "me",
                "client_secret",
                "a&b=c"));

    revoked.set(Integer.MAX_VALUE);
    assertThat(project.expect(1, "collect", "a", "--verbose"))
        .contains("401")
        .doesNotContain("hush");
    assertThat(api.takePaths()).containsExactly("/token", "/v1/a", "/token", "/v1/a");
  }

  @Test
  void aRefusedClientFailsWithTheServersCode() {
    api.on("/token", r -> status(400, "{\"error\": \"invalid_client\"}"));
    keyed(
        "t",
        "auth: {type: oauth2, token_url: 'API/token', client_id: me, client_secret: hush-2,"
            + " client_auth: basic}");
    assertThat(project.expect(1, "collect")).contains("400 (invalid_client)");
    assertThat(api.take())
        .singleElement()
        .satisfies(
            r -> {
              assertThat(r.header("Authorization")).isEqualTo("Basic bWU6aHVzaC0y");
              assertThat(r.body()).isEqualTo("grant_type=client_credentials");
            });
  }

  @Test
  void aReplacedRefreshTokenServesTheNextRunAndIsNotReadable() throws IOException {
    AtomicInteger valid = new AtomicInteger();
    api.on(
        "/token",
        r ->
            TestApi.form(r.body()).get("refresh_token").equals("again-" + valid.get())
                ? json(
                    "{'access_token': 'hush-access', 'refresh_token': 'again-%d'}",
                    valid.incrementAndGet())
                : status(400, ""));
    api.on("/t", r -> json("[{'id': 1}]"));
    String auth =
        "auth: {type: oauth2, token_url: 'API/token', client_id: me, client_secret: hush-2,"
            + " refresh_token: again-%d}";
    keyed("t", auth.formatted(0));
    project.expect(0, "check");
    project.run();
    project.run();
    assertThat(valid).hasValue(3);

    valid.set(7);
    keyed("t", auth.formatted(7));
    project.run();
    try (Stream<Path> files = Files.list(project.folder().resolve("data/tokens"))) {
      assertThat(files)
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("again"));
    }
  }

  @Test
  void aRouteAtAnotherOriginIsReadWithoutItsConnectionsCredentials() {
    try (TestApi other = new TestApi()) {
      other.on("/", r -> json("[{'id': 1}]"));
      project.configure(
          "connections: {shop: {base_url: '%s', headers: {X-Own: hush-1}, auth: {type: bearer, token: hush-2}}}"
              .formatted(api.url()));
      route("t", "source: {http: {connection: shop, url: '" + other.url() + "/t'}}");
      project.run();
      project.assertRows("select id from t", "1");
      assertThat(other.take())
          .singleElement()
          .satisfies(r -> assertThat(r.headers().entrySet().toString()).doesNotContain("hush"));
    }
  }
}
