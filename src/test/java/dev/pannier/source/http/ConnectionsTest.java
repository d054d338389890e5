package dev.pannier.source.http;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.status;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.testing.TestApi;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Proxies, and peers that say nothing. */
@Timeout(60)
class ConnectionsTest extends RequestFixture {
  private static final String LOGIN = "me:hush%40proxy@";
  private static final String AUTHORIZATION = "Basic bWU6aHVzaEBwcm94eQ==";

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final String listenerAddress = "127.0.0.1:" + listener.getLocalPort();

  ConnectionsTest() throws IOException {}

  @AfterEach
  void stopListening() throws IOException {
    listener.close();
    threads.shutdownNow();
  }

  @Test
  void requestsAndTokenRequestsGoThroughTheProxyUnlessExempt() {
    try (TestApi proxy = new TestApi()) {
      proxy.on("/token", r -> json("{'access_token': 'granted-7'}"));
      proxy.on("/t", r -> json("[{'id': 1}]"));
      project.write(".env", "http_proxy=" + proxy.url().replace("//", "//" + LOGIN));
      keyed(
          "t", "auth: {type: oauth2, token_url: API/token, client_id: me, client_secret: hush-2}");

      assertThat(project.expect(0, "collect", "--verbose")).doesNotContain("hush");

      assertThat(proxy.take())
          .extracting(r -> r.target() + " " + r.header("Proxy-Authorization"))
          .containsExactly(
              api.url() + "/token " + AUTHORIZATION, api.url() + "/t " + AUTHORIZATION);
      assertThat(api.take()).isEmpty();

      proxy.on("/t", r -> status(407, ""));
      assertThatThrownBy(() -> read("")).hasMessageContainingAll("407", "login in http_proxy");

      project.environment().put("NO_PROXY", "127.0.0.1");
      api.on("/t", r -> json("[]"));
      read("");
      assertThat(api.take())
          .singleElement()
          .satisfies(r -> assertThat(r.header("Proxy-Authorization")).isNull());
    }
  }

  @Test
  void theProxysPasswordGoesWithConnectAndNotIntoTheTunnel(@TempDir Path folder) throws Exception {
    SSLContext usual = SSLContext.getDefault();
    SSLContext tls = selfSigned(folder.resolve("keys.p12"));
    SSLContext.setDefault(tls);
    try (TestApi secure = new TestApi(tls)) {
      secure.on("/t", r -> json("[{'id': 1}]"));
      Future<String> connect = threads.submit(() -> tunnelTo(secure.port()));
      project.environment().put("HTTPS_PROXY", "http://" + LOGIN + listenerAddress);
      route("t", "source: {http: {url: '" + secure.url() + "/t'}}");

      project.run();

      project.assertRows("select id from t", "1");
      assertThat(connect.get())
          .startsWith("CONNECT 127.0.0.1:" + secure.port())
          .contains("Proxy-Authorization: " + AUTHORIZATION);
      assertThat(secure.take())
          .singleElement()
          .satisfies(r -> assertThat(r.header("Proxy-Authorization")).isNull());
    } finally {
      SSLContext.setDefault(usual);
    }
  }

  /** Serves one CONNECT, and returns its head once the tunnel is open. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private String tunnelTo(int port) throws IOException {
    Socket client = listener.accept();
    String head = head(client.getInputStream());
    Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
    client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(ISO_8859_1));
    threads.submit(() -> copy(client, server));
    threads.submit(() -> copy(server, client));
    return head;
  }

  private static long copy(Socket from, Socket to) throws IOException {
    try (to) {
      return from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  private static String head(InputStream bytes) throws IOException {
    StringBuilder head = new StringBuilder();
    for (int next; head.indexOf("\r\n\r\n") < 0 && (next = bytes.read()) >= 0; ) {
      head.append((char) next);
    }
    return head.toString();
  }

  private static SSLContext selfSigned(Path store) throws Exception {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Process process =
        new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-storepass",
                "changeit",
                "-keystore",
                store.toString())
            .start();
    assertThat(process.waitFor()).isZero();
    char[] password = "changeit".toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
    own.init(keys, password);
    TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
    trusted.init(keys);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
    return tls;
  }

  @Test
  void aProxysRefusalIsNotTakenForTheReplyOfTheApi() throws Exception {
    Future<String> connect =
        threads.submit(
            () -> {
              try (Socket client = listener.accept()) {
                String head = head(client.getInputStream());
                String refusal = "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
                client.getOutputStream().write(refusal.getBytes(ISO_8859_1));
                return head;
              }
            });
    project.environment().put("https_proxy", listenerAddress);
    assertThatThrownBy(() -> read(api.url().replace("http", "https"), ""))
        .isNotInstanceOf(NotFoundFailure.class)
        .hasMessageContaining("of https_proxy opens no tunnel (HTTP 404)");
    assertThat(connect.get()).startsWith("CONNECT");
  }

  /** The system completes connections to the listener, which never reads or writes. */
  @Test
  void aSilentServerHandshakeOrProxyTimesOut() {
    for (String scheme : List.of("http://", "https://")) {
      assertThatThrownBy(() -> read(scheme + listenerAddress, "timeout: 100ms"))
          .hasMessageContaining("timeout of 100ms");
    }
    project.environment().put("HTTPS_PROXY", listenerAddress);
    assertThatThrownBy(() -> read(api.url().replace("http", "https"), "timeout: 100ms"))
        .hasMessageContaining("timeout of 100ms, through the proxy");
  }

  @Test
  void aConnectionThatIsNeverAcceptedTimesOut() throws IOException {
    // Once a listener's queue is full, the system leaves further attempts unanswered.
    try (ServerSocket full = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      for (int tries = 0; tries < 2; tries++) {
        assertThatThrownBy(() -> read("http://127.0.0.1:" + full.getLocalPort(), "timeout: 100ms"))
            .hasMessageContaining("timeout of 100ms");
      }
    }
  }

  @Test
  void afterOnePooledConnectionWasSilentTheNextAttemptOpensANewOne() throws Exception {
    Set<Integer> pooledPorts = ConcurrentHashMap.newKeySet();
    CountDownLatch together = new CountDownLatch(3);
    api.on("/head", r -> json(TestApi.records(1, 4)));
    api.on(
        "/item/",
        r ->
            exchange -> {
              pooledPorts.add(exchange.getRemoteAddress().getPort());
              together.countDown();
              together.await();
              json("{'id': %s}", r.path().substring("/item/".length())).write(exchange);
            });
    List<Boolean> silent = new CopyOnWriteArrayList<>();
    api.on(
        "/later",
        r ->
            exchange -> {
              boolean forgotten = pooledPorts.contains(exchange.getRemoteAddress().getPort());
              silent.add(forgotten);
              if (!forgotten) {
                json("[{'id': 1}]").write(exchange);
              }
              new CountDownLatch(forgotten ? 1 : 0).await();
            });
    keyed("head", "each: {url: 'API/item/{id}'}");
    // On a busy machine a new connection, too, may miss the timeout, and is then tried again.
    route(
        "later",
        "source: {http: {url: 'API/later', timeout: 1s, retry: {attempts: 12, backoff: 1ms}}}");

    project.expect(0, "collect");

    assertThat(silent).containsOnlyOnce(true).contains(false);
  }
}
