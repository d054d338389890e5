package dev.pannier.source.http;

import static dev.pannier.testing.TestApi.json;
import static dev.pannier.testing.TestApi.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.ApiFixture;
import dev.pannier.testing.TestApi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the files of `docs/recipes.md` against servers that page as each vendor's does. */
class RecipesTest extends ApiFixture {
  private static final Pattern FILE = Pattern.compile("(?s)```yaml\n# (\\S+)\n(.*?)```");

  @BeforeEach
  void copyRecipes() throws IOException {
    String page = Files.readString(Path.of("docs/recipes.md"));
    FILE.matcher(page)
        .results()
        .forEach(
            file ->
                project.write(
                    file.group(1), file.group(2).replaceAll("https://[\\w.]+", api.url())));
    Pattern.compile("\\$\\{(\\w+)}")
        .matcher(page)
        .results()
        .forEach(
            variable ->
                project.environment().put(variable.group(1), "value-of-" + variable.group(1)));
  }

  @Test
  void gitHub() {
    String issue =
        "[{'id': %d, 'updated_at': '2025-01-0%1$dT00:00:00Z', 'user': {'login': 'octocat'}}]";
    api.on(
        "/repos/apache/camel/issues",
        r ->
            json(issue, 2)
                .with(
                    "Link",
                    "<%s/repositories/1/issues?page=2>; rel=\"next\", <%1$s/repositories/1/issues?page=2>; rel=\"last\""
                        .formatted(api.url())));
    api.on(
        "/repositories/1/issues",
        r ->
            json(issue, 1)
                .with("Link", "<" + api.url() + "/repositories/1/issues?page=1>; rel=\"prev\""));
    project.expect(0, "run", "github_issues");
    api.take();
    api.on(
        "/repositories/1/issues",
        r ->
            json(
                "[{'id': 3, 'updated_at': '2025-01-02T00:00:00Z', 'pull_request': {'url': 'x'}}]"));
    project.expect(0, "run", "github_issues");
    assertThat(api.take().get(0).query())
        .containsEntry("since", "2025-01-01T23:55:00Z")
        .containsEntry("state", "all");
    project.assertRows(
        "select id, user__login from github_issues order by 1", "1|octocat", "2|octocat");
  }

  @Test
  void stripe() {
    AtomicInteger links = new AtomicInteger();
    api.on(
        "/v1/invoices",
        r -> {
          boolean first = !"in_2".equals(r.query().get("starting_after"));
          return json(
              "{'object': 'list', 'url': '/v1/invoices', 'has_more': %s, 'data': [{'id': 'in_%d',"
                  + " 'created': 173568960%2$d, 'hosted_invoice_url': 'link-%d', 'invoice_pdf':"
                  + " 'link-%3$d', 'lines': %s}]}",
              first, first ? 2 : 1, links.incrementAndGet(), stripeLines(0));
        });
    api.on(
        "/v1/invoices/",
        r ->
            json(
                stripeLines(
                    Integer.parseInt(
                        r.query().getOrDefault("starting_after", "il_0").substring(3)))));
    project.expect(0, "run", "stripe_invoices", "stripe_invoice_lines");
    assertThat(api.take())
        .allSatisfy(r -> assertThat(r.header("Stripe-Version")).isEqualTo("2025-03-31.basil"));
    project.expect(0, "run", "stripe_invoices", "stripe_invoice_lines");
    assertThat(api.take().get(0).number("created[gte]")).isEqualTo(1735689602 - 30 * 86400);
    project.assertRows(
        "select id, created from stripe_invoices order by 1",
        "in_1|2025-01-01T00:00:01Z",
        "in_2|2025-01-01T00:00:02Z");
    project.assertRows("select count(*) from psa.stripe_invoices", "2");
    project.assertRows(
        "select parent_id, count(*) from stripe_invoice_lines group by 1 order by 1",
        "in_1|25",
        "in_2|25");
  }

  /** At most ten of an invoice's 25 lines. */
  private static String stripeLines(int after) {
    List<String> lines =
        IntStream.rangeClosed(after + 1, Math.min(after + 10, 25))
            .mapToObj("{'id': 'il_%d'}"::formatted)
            .toList();
    return "{'object': 'list', 'has_more': %s, 'data': %s}".formatted(after + 10 < 25, lines);
  }

  @Test
  void oData() {
    api.on(
        "/oauth2/token",
        r -> json("{'access_token': 'granted-7', 'token_type': 'Bearer', 'expires_in': '3599'}"));
    api.on(
        "/odata/Accounts",
        r -> {
          if (!"Bearer granted-7".equals(r.header("Authorization"))) {
            return status(401, "");
          }
          String value =
              "'@odata.context': 'x', 'value': [{'AccountId': %d, 'ModifiedOn':"
                  + " '2025-01-01T00:00:00Z'}]";
          return r.query().containsKey("$skiptoken")
              ? json("{" + value + "}", 2)
              : json(
                  "{" + value + ", '@odata.nextLink': '%s/odata/Accounts?$skiptoken=1'}",
                  1,
                  api.url());
        });
    project.expect(0, "run", "odata_accounts");
    assertThat(api.take().get(1).query())
        .containsEntry("$filter", "ModifiedOn ge 2020-01-01T00:00:00Z");
    project.assertRows("select account_id from odata_accounts order by 1", "1", "2");
  }

  @Test
  void aPostSearch() {
    api.on(
        "/tickets/search",
        r -> {
          int after = r.json().path("after").asInt();
          return json(
              "{'total': 2, 'results': [{'id': %d, 'updatedAt': '2025-01-01T00:00:00Z'}]%s}",
              after + 1, after == 0 ? ", 'paging': {'next': {'after': '1'}}" : "");
        });
    project.expect(0, "run", "tickets");
    List<TestApi.Asked> asked = api.take();
    assertThat(asked)
        .allSatisfy(
            r ->
                assertThat(r.method() + " " + r.header("Content-Type"))
                    .isEqualTo("POST application/json"));
    assertThat(asked.get(1).json().at("/filters/0/value").longValue()).isEqualTo(1735689600000L);
    project.assertRows("select id from tickets order by 1", "1", "2");
  }

  @Test
  void anErpWithNoModifiedDate() {
    List<String> orders =
        new CopyOnWriteArrayList<>(
            List.of(
                "{'number': 1, 'total': 5}",
                "{'number': 2, 'total': 6}",
                "{'number': 3, 'total': 7}"));
    api.on(
        "/api/orders",
        r ->
            json(
                "{'count': %d, 'orders': %s}",
                orders.size(), orders.stream().skip(r.number("offset")).limit(2).toList()));
    api.on("/api/orders/", r -> json("[{'position': 1}]"));
    project.expect(0, "run", "erp_orders", "erp_order_lines");
    orders.set(0, "{'number': 1, 'total': 9}");
    orders.remove(1);
    api.take();
    project.expect(0, "run", "erp_orders", "erp_order_lines");
    assertThat(api.takePaths())
        .filteredOn(path -> path.endsWith("lines"))
        .containsExactly("/api/orders/1/lines");
    project.assertRows("select number, total from erp_orders order by 1", "1|9", "3|7");
    project.assertRows("select parent_number from erp_order_lines order by 1", "1", "3");
    project.assertRows("select count(*) from erp_order_history", "4");
  }
}
