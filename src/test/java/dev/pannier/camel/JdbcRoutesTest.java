package dev.pannier.camel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.config.JdbcConfig;
import dev.pannier.error.Failure;
import dev.pannier.source.CamelRoutes.Template;
import dev.pannier.source.jdbc.JdbcSources;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JdbcRoutesTest extends RouteFixture {
  @BeforeEach
  void watchTheRoute() throws Exception {
    instantiate(new JdbcRoutes(), Template.QUERY);
    advise(
        "t.query",
        route -> {
          route.weaveAddFirst().to("mock:asked");
          route.weaveAddLast().to("mock:read");
        });
  }

  private void collect(String query) {
    route("t", "source: {jdbc: {query: \"" + query + "\"}}\nprimary_key: id");
    collect(
        (route, context) ->
            new JdbcSources(route, context).source((JdbcConfig) route.config().source(), null));
  }

  @Test
  void theRowsOfAQueryReachTheExtractAndItsTextStaysText() {
    collect("select 1 as id, '{{x}} :?y' as v");

    assertThat(mock("read").getExchanges())
        .singleElement()
        .matches(exchange -> exchange.getIn().getBody(String.class).contains("{{x}} :?y"));
    project.assertRows("select _key, _record ->> 'v' from psa.t", "1|{{x}} :?y");
  }

  @Test
  void aQueryThatFailsGoesBackToItsSenderAndStoresNothing() {
    assertThatThrownBy(() -> collect("select id from no_such_table"))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("no_such_table");

    assertThat(mock("asked").getExchanges()).isNotEmpty();
    assertThat(mock("read").getExchanges()).isEmpty();
    project.assertRows("select count(*) from psa.t", "0");
  }
}
