package dev.pannier.web;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pannier.serve.QuickServing;
import dev.pannier.testing.Endpoint;
import dev.pannier.testing.Ports;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestApi;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.File;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;

/** The page in a real browser, behind a proxy that gives it a prefix and another host. */
class WebPageTest {
  private static final String MARKUP = "<img src=x onerror=document.title=1>";
  private static final String TOKEN = "sesame-7";
  private static final String PREFIX = "/data/pannier";

  /** Gives each text whose contrast with what lies behind it is less than WCAG AA asks. */
  private static final String FAINT_TEXTS =
      """
      const channels = color => color.match(/[\\d.]+/g).map(n => color.startsWith('color') ? +n : n / 255);
      const luminance = color => [.2126, .7152, .0722].reduce((sum, weight, index) => {
        const c = channels(color)[index];
        return sum + weight * (c <= .04045 ? c / 12.92 : ((c + .055) / 1.055) ** 2.4);
      }, 0);
      const behind = element => {
        const color = getComputedStyle(element).backgroundColor;
        return channels(color)[3] === 0 ? behind(element.parentElement) : color;
      };
      return [...document.querySelectorAll('body *')]
        .filter(element => [...element.childNodes].some(node => node.nodeType === 3 && node.data.trim()))
        .filter(element => !element.closest('svg'))
        .filter(element => {
          const both = [getComputedStyle(element).color, behind(element)].map(color => luminance(color) + .05);
          return Math.max(...both) / Math.min(...both) < 4.5;
        }).map(element => element.outerHTML);
      """;

  /** Gives what is off the screen, or too narrow to read. */
  private static final String UNREADABLE =
      """
      document.querySelectorAll('details').forEach((details, index) => details.open = index < 2);
      return [...document.querySelectorAll('html, button, .button, .badge, .problem, .reason, [open] pre, .entry pre, input')]
        .filter(element => {
          const box = element.getBoundingClientRect();
          return box.left + element.scrollWidth > arguments[0] || (element.matches('pre, .problem') && box.width < 300);
        }).map(element => element.outerHTML.slice(0, 200));
      """;

  private static final Endpoint API = new Endpoint();
  private static final TestApi PROXY = new TestApi();

  private static volatile String token;
  private static TestProject project;
  private static Serving serving;
  private static ChromeDriver browser;

  @BeforeAll
  static void start(@TempDir Path folder) {
    assumeTrue(
        onPath("chromium") != null && onPath("chromedriver") != null,
        "needs chromium and chromedriver");
    project = new TestProject(folder.resolve("shop"), TestWarehouse.DUCKDB);
    project.configure(
        "timezone: Europe/Berlin\nserver: {port: '${PORT:-1}', token: " + TOKEN + "}");
    project.fileRoute(
        "customers",
        """
        primary_key: id
        extract: delta
        targets: {customers: {strategy: scd2, surrogate_key: sk}}
        """);
    project.drop(
        "customers",
        "1.csv",
        "id,name,city,segment,region\nC-1,Harbour Cycles,Bristol,Trade and wholesale,South West\n");
    project.drop(
        "customers",
        "2.csv",
        "id,name,city,segment,region\nC-1,Harbour Cycles,Bath,Trade and wholesale,South West\n");
    project.fileRoute(
        "orders",
        """
        primary_key: id
        targets:
          orders:
            columns: {n: bigint}
            check: [n > 0]
            lookups: {customer_sk: {target: customers, match: {customer: id}}}
        """);
    project.drop(
        "orders",
        "1.csv",
        "id,customer,n,note\n1,C-1,1,fine\n2,C-1,0,"
            + MARKUP
            + "\n3,C-1,two,\n4,C-1,n.a.,\n5,C-9,1,\n");
    project.route("prices", API.asSource());
    project.route("rates", API.asSource());
    API.answer(query -> "[{\"id\": 1}]");
    project.expect(3, "run");
    API.answer(query -> null);
    project.expect(1, "run", "rates");
    serving = QuickServing.of(project);
    PROXY.on(PREFIX + "/", WebPageTest::forward);
    browser = startBrowser();
  }

  private static TestApi.Answer forward(TestApi.Asked asked) {
    return exchange -> {
      List<String> headers = new ArrayList<>(List.of("Authorization", "Bearer " + token));
      for (String name : List.of("Origin", "Sec-Fetch-Site", "X-Requested-With")) {
        Stream.ofNullable(asked.header(name))
            .forEach(value -> headers.addAll(List.of(name, value)));
      }
      HttpResponse<String> reply =
          serving.send(
              asked.method(),
              asked.target().substring(PREFIX.length()),
              headers.toArray(String[]::new));
      exchange.getResponseHeaders().putAll(reply.headers().map());
      TestApi.status(reply.statusCode(), reply.body()).write(exchange);
    };
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.quit();
    }
    Stream.ofNullable(serving).forEach(Serving::close);
    PROXY.close();
    API.close();
  }

  @BeforeEach
  void reset() {
    token = TOKEN;
    emulate(1280, "light");
  }

  @Test
  void everyPageCanBeReadAtEitherWidthAndInEitherScheme() throws IOException {
    Map<String, String> pages =
        Map.of(
            "routes", "",
            "route", "route?route=orders",
            "run", "run?id=2",
            "queue", "queue",
            "drop", "drop?route=orders&id=2",
            "record", "record?route=customers&key=C-1");
    for (Map.Entry<String, String> page : pages.entrySet()) {
      open(page.getValue());
      assertThat(text()).doesNotContain("Not found");
      assertThat(browser.findElements(By.tagName("img"))).isEmpty();
      for (int width : List.of(1280, 390)) {
        emulate(width, width == 390 ? "dark" : "light");
        assertThat((List<?>) browser.executeScript(UNREADABLE, width)).isEmpty();
        assertThat((List<?>) browser.executeScript(FAINT_TEXTS)).isEmpty();
        photograph(page.getKey() + "-" + width);
      }
    }
    browser.executeScript("document.querySelector('h1').style = 'color: #444; min-width: 600px'");
    assertThat((List<?>) browser.executeScript(FAINT_TEXTS)).hasSize(1);
    assertThat((List<?>) browser.executeScript(UNREADABLE, 390)).isNotEmpty();
  }

  @Test
  void anEntryIsRetriedAndDroppedByKeyboard() throws IOException {
    open("queue");
    assertThat(text()).contains(MARKUP);
    tabTo("Retry: entry 1").sendKeys(Keys.ENTER).perform();
    until(() -> assertThat(text()).contains("still dead", "1 still dead: the check n > 0"));
    assertThat(focused()).isEqualTo("Retry: entry 1");
    assertThat((List<?>) browser.executeScript(FAINT_TEXTS)).isEmpty();
    photograph("retried");

    tabTo("Drop: entry 1").sendKeys(Keys.ENTER).perform();
    until(() -> assertThat(text()).contains("Drop 1 dead letter?"));
    tabTo("Drop 1 dead letter").sendKeys(Keys.ENTER).perform();
    until(() -> assertThat(text()).contains("Dropped 1 ").doesNotContain(MARKUP));
    assertThat(browser.getCurrentUrl()).contains(PREFIX + "/queue?");

    tabTo("Dismiss").sendKeys(Keys.ENTER).perform();
    until(() -> assertThat(text()).doesNotContain("Dropped 1 "));
  }

  @Test
  void routesAreFilteredAndTheUnhealthyMoveUpWithoutLosingFocusOrSelection() {
    open("");
    assertThat(routes()).containsExactly("rates", "orders", "customers", "prices");
    new Actions(browser)
        .doubleClick(browser.findElement(By.cssSelector("#route-prices small")))
        .perform();
    browser.executeScript("document.querySelector('#route-prices button').focus()");
    Object selected = browser.executeScript("return getSelection().toString()");
    assertThat(selected.toString()).isNotBlank();

    browser.executeScript("document.querySelector('#route-prices button').click()");
    until(() -> assertThat(routes()).containsExactly("prices", "rates", "orders", "customers"));
    until(() -> assertThat(text()).containsPattern("failed\\s+Run prices\\s+Run #\\d+"));
    assertThat(focused()).isEqualTo("Run now: prices");
    assertThat(browser.executeScript("return getSelection().toString()")).isEqualTo(selected);

    browser.findElement(By.id("name")).sendKeys("R", "s");
    until(() -> assertThat(routes()).containsExactly("orders", "customers"));
    assertThat(focused()).startsWith("Filter");
    browser.findElement(By.id("tile-failed")).click();
    until(() -> assertThat(routes()).containsExactly("prices", "rates"));
  }

  @Test
  void aRefreshKeepsTheScrollAndSaysWhenThePageIsOld() {
    emulate(390, "light");
    open("route?route=customers");
    browser.findElement(By.name("key")).sendKeys("C-1", Keys.ENTER);
    until(() -> assertThat(text()).contains("Bristol"));
    String table = "document.getElementById('table-customers')";
    browser.executeScript(table + ".scrollLeft = 120; scrollTo(0, 100)");

    token = "changed";
    browser.executeScript("refresh()");
    until(() -> assertThat(text()).contains("token is no longer accepted", "how things stood at"));

    token = TOKEN;
    project.drop(
        "customers",
        "3.csv",
        "id,name,city,segment,region\nC-1,Harbour Cycles,Wells,Trade and wholesale,South West\n");
    until(
        () -> {
          browser.executeScript("refresh()");
          Thread.sleep(200);
          assertThat(text()).contains("Wells").doesNotContain("how things stood");
        });
    assertThat(browser.executeScript("return " + table + ".scrollLeft")).isEqualTo(120L);
    assertThat((Number) browser.executeScript("return scrollY")).isNotEqualTo(0L);

    PROXY.on(PREFIX + "/record", asked -> TestApi.status(502, "<h1>Bad gateway</h1>"));
    try {
      browser.executeScript("refresh()");
      until(() -> assertThat(text()).contains("Pannier does not answer", "Wells"));
    } finally {
      PROXY.on(PREFIX + "/record", WebPageTest::forward);
    }
  }

  private static void open(String page) {
    browser.get(PROXY.url() + PREFIX + "/" + page);
  }

  /** Null in the middle of a navigation, which fails an assertion so that it is tried again. */
  private static String text() {
    return (String) browser.executeScript("return document.body?.innerText");
  }

  @SuppressWarnings("unchecked")
  private static List<String> routes() {
    return (List<String>)
        browser.executeScript(
            "return [...document.querySelectorAll('#routes .name')].map(link => link.text)");
  }

  private static String focused() {
    return (String)
        browser.executeScript(
            "return document.activeElement.ariaLabel ?? document.activeElement.textContent");
  }

  private static Actions tabTo(String label) {
    for (int presses = 0; presses < 80 && !focused().equals(label); presses++) {
      new Actions(browser).sendKeys(Keys.TAB).perform();
    }
    assertThat(focused()).isEqualTo(label);
    return new Actions(browser);
  }

  private static void emulate(int width, String scheme) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
    browser.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** For a person to look at, with `-Dscreenshots=true`. */
  private static void photograph(String name) throws IOException {
    if (!Boolean.getBoolean("screenshots")) {
      return;
    }
    Files.write(
        Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
        browser.getScreenshotAs(OutputType.BYTES));
  }

  private static ChromeDriver startBrowser() {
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
        new ChromeDriverService.Builder()
            .usingDriverExecutable(onPath("chromedriver"))
            .usingPort(Ports.reserve())
            .build(),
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
