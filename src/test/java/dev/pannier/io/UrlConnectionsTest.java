package dev.pannier.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.PannierProcess;
import dev.pannier.testing.Ports;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UrlConnectionsTest {
  private static final byte[] CHALLENGE =
      """
      HTTP/1.1 407 Proxy Authentication Required\r
      Proxy-Authenticate: Basic realm="gate"\r
      Connection: close\r
      Content-Length: 0\r
      \r
      """
          .getBytes(ISO_8859_1);

  /** In a process of its own, since the JDK decides once which logins a tunnel may use. */
  @Test
  void aBucketOverHttpsIsReachedThroughAProxyWithABasicLogin(@TempDir Path folder)
      throws IOException {
    try (ServerSocket proxy = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      proxy.setSoTimeout(90_000);
      String endpoint = "127.0.0.1:" + Ports.reserve();
      TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
      project
          .environment()
          .putAll(
              Map.of(
                  "https_proxy", "http://me:hush%40proxy@127.0.0.1:" + proxy.getLocalPort(),
                  "no_proxy", "elsewhere.example",
                  "AWS_EC2_METADATA_DISABLED", "true"));
      project.route(
          "t",
          "source: {file: {dir: 's3://bucket', endpoint: 'https://%s', region: %s, access_key: %s, secret_key: %s}}"
              .formatted(endpoint, S3Server.REGION, S3Server.ACCESS_KEY, S3Server.SECRET_KEY));

      try (PannierProcess preview = new PannierProcess(project, "preview", "t")) {
        assertThat(challengeNextRequest(proxy)).contains("CONNECT " + endpoint + " HTTP/1.1");
        assertThat(challengeNextRequest(proxy))
            .anyMatch(line -> line.matches("(?i:Proxy-Authorization): Basic bWU6aHVzaEBwcm94eQ=="));
      }
    }
  }

  private static List<String> challengeNextRequest(ServerSocket proxy) throws IOException {
    try (Socket client = proxy.accept()) {
      BufferedReader request =
          new BufferedReader(new InputStreamReader(client.getInputStream(), ISO_8859_1));
      List<String> head = request.lines().takeWhile(line -> !line.isEmpty()).toList();
      client.getOutputStream().write(CHALLENGE);
      return head;
    }
  }
}
