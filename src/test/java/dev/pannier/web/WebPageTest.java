package dev.pannier.web;

import static dev.pannier.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pannier.testing.Endpoint;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

class WebPageTest {
  private static final String MARKUP = "<img src=x onerror=document.title=1>";

  private TestProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new TestProject(folder.resolve("shop"), TestWarehouse.DUCKDB);
    project.configure(Serving.SERVER);
    project.fileRoute("orders", "primary_key: id\ntargets: {orders: {check: ['n > 0']}}");
  }

  @Test
  void anOperatorFindsADeadLetterRetriesItAndRunsARoute() throws Exception {
    assumeTrue(
        onPath("chromium") != null && onPath("chromedriver") != null,
        "needs chromium and chromedriver");
    try (Endpoint api = new Endpoint()) {
      api.answer(query -> "[{\"id\": 1}]");
      project.route("prices", api.asSource());
      project.drop("orders", "1.csv", "id,n,note\n1,1,fine\n2,0," + MARKUP + "\n");
      project.expect(3, "run", "orders");
      project.fileRoute("orders", "primary_key: id");
      ChromeDriver browser = browser();
      try (Serving serving = new Serving(project)) {
        browser.get(serving.url());
        assertThat(text(browser)).contains("orders", "warning", "prices", "only when asked");
        browser.findElement(By.cssSelector("form[action$='prices'] button")).click();
        until(() -> assertThat(text(browser)).contains("1 of 2"));
        assertThat(api.requests()).isOne();
        photograph(browser, "routes");

        browser.get(serving.url() + "/route?route=orders");
        assertThat(browser.findElements(By.cssSelector("svg.large rect"))).hasSize(2);
        browser.findElement(By.linkText("#1")).click();
        browser
            .findElement(By.xpath("//details[contains(pre, 'create temporary table')]/summary"))
            .click();
        assertThat(text(browser)).contains("create temporary table");
        photograph(browser, "run");

        browser.findElement(By.linkText("Queue")).click();
        assertThat(text(browser)).contains("n > 0", MARKUP);
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();
        photograph(browser, "queue");
        browser.findElement(By.xpath("//button[.='Retry']")).click();
        until(() -> assertThat(text(browser)).contains("Nothing is held"));
        project.assertRows("select id from orders order by id", "1", "2");
      } finally {
        browser.quit();
      }
    }
  }

  @Test
  void otherSitesCanNeitherLookNorAct() throws Exception {
    try (Serving serving = new Serving(project)) {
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
    try (Serving serving = new Serving(project)) {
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

  /** Read in one step, since the page replaces its contents as it refreshes. */
  private static String text(ChromeDriver browser) {
    return (String) browser.executeScript("return document.body.innerText");
  }

  private static void photograph(ChromeDriver browser, String name) throws IOException {
    Files.write(
        Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
        browser.getScreenshotAs(OutputType.BYTES));
  }

  private static ChromeDriver browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1280,900");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(onPath("chromedriver")).build(),
        options);
  }

  private static File onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst()
        .orElse(null);
  }
}
