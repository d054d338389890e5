package dev.pannier.web;

import static dev.pannier.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.serve.QuickServing;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessControlTest {
  private TestProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.configure(Serving.SERVER);
    project.fileRoute("orders", "primary_key: id");
  }

  @Test
  void otherSitesCanNeitherLookNorAct() throws Exception {
    try (Serving serving = QuickServing.of(project)) {
      assertThat(
              serving
                  .send("POST", "/run?route=orders", "Origin", "http://other.example")
                  .statusCode())
          .isEqualTo(403);
      assertThat(
              serving
                  .send("POST", "/run?route=orders", "Sec-Fetch-Site", "cross-site")
                  .statusCode())
          .isEqualTo(403);
      assertThat(serving.send("GET", "/run?route=orders").statusCode()).isEqualTo(404);
      try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), serving.port())) {
        socket
            .getOutputStream()
            .write(
                "GET / HTTP/1.1\r\nHost: other.example\r\nConnection: close\r\n\r\n"
                    .getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
            .startsWith("HTTP/1.1 403");
      }
      assertThat(project.expect(2, "serve")).contains("server.port");
    }
    project.assertRows("select count(*) from pannier.runs", "0");
  }

  @Test
  void anyOtherHostNeedsAToken() throws Exception {
    project.configure("server: {host: 0.0.0.0}");
    assertThat(project.expect(2, "check")).contains("config/pannier.yaml:1", "token");

    project.configure("server: {port: '${PORT}', token: sesame-7}");
    try (Serving serving = QuickServing.of(project)) {
      String basic =
          "Basic " + Base64.getEncoder().encodeToString("anyone:sesame-7".getBytes(UTF_8));
      assertThat(serving.send("GET", "/health").statusCode()).isEqualTo(200);
      assertThat(serving.send("GET", "/metrics").statusCode()).isEqualTo(401);
      assertThat(serving.send("GET", "/", "Authorization", "Bearer sesame-8").statusCode())
          .isEqualTo(401);
      assertThat(serving.send("GET", "/", "Authorization", basic).statusCode()).isEqualTo(200);
      assertThat(
              serving
                  .send("POST", "/run?route=orders", "Authorization", "Bearer sesame-7")
                  .statusCode())
          .isEqualTo(303);
      until(() -> project.assertRows("select status from pannier.runs", "ok"));
    }
  }

  @Test
  void aProxyMayChangeTheHostAndATokenMayBeAnyText() throws Exception {
    project.configure("server: {port: '${PORT}', token: sésame}");
    String bearer = "Authorization: Bearer sésame";
    String origin = "Origin: https://data.example";
    try (Serving serving = QuickServing.of(project)) {
      assertThat(post(serving, UTF_8, bearer)).contains(" 303 ", "Location: route?route=orders");
      assertThat(post(serving, ISO_8859_1, bearer)).contains(" 303 ");
      assertThat(post(serving, UTF_8, "Authorization: Bearer sesame")).contains(" 401 ");
      assertThat(post(serving, UTF_8, bearer, origin)).contains(" 403 ");
      assertThat(post(serving, UTF_8, bearer, origin, "Sec-Fetch-Site: same-site"))
          .contains(" 403 ");
      for (String proof :
          List.of(
              "Sec-Fetch-Site: same-origin",
              "X-Forwarded-Host: data.example",
              "X-Requested-With: Pannier")) {
        assertThat(post(serving, UTF_8, bearer, origin, proof)).contains(" 303 ");
      }
    }
  }

  /** Java's own client sends no header outside ASCII, and no other Host. */
  private static String post(Serving serving, Charset charset, String... headers)
      throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), serving.port())) {
      String request =
          "POST /run?route=orders HTTP/1.1\r\nHost: inner.example\r\nConnection: close\r\n%s\r\n\r\n"
              .formatted(String.join("\r\n", headers));
      socket.getOutputStream().write(request.getBytes(charset));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
