package dev.pannier.source.polled;

import static dev.pannier.testing.TestApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.ApiFixture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceChecksTest extends ApiFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          http: {connection: shpo, url: a}                  |                                  | Did you mean 'shop'
          http: {connection: erp, url: a}                   |                                  | is a database
          http: {url: a}                                    |                                  | base_url
          http: {url: 'API/a', method: DELETE}              |                                  | not a method
          http: {url: 'API/a', params: {a: '{since}'}}      |                                  | need incremental
          http: {url: 'API/{since}'}                        | incremental: {}                  | initial_value
          http: {url: 'API/a', params: {a: '{snice}'}}      | incremental: {}                  | Did you mean 'since'
          http: {url: 'API/a', params: {a: '{since}'}}      | incremental: {}; extract: full   | full_every
          http: {url: 'API/a'}                              | incremental: {initial_value: 2025-01-01, step: 1d} | step needs
          http: {url: 'API/a'}                              | incremental: {initial_value: 2025-01-01, lookback: 5} | needs a unit
          http: {url: 'API/a'}                              | incremental: {initial_value: soon} | neither a time
          http: {url: 'API/{parent.id}'}                    |                                  | needs parent
          http: {url: 'API/a'}                              | parent: head                     | {parent.id}
          http: {url: 'API/a', each: {url: b}}              |                                  | needs {id}
          http: {url: 'API/a', each: {url: '{ids}'}}        |                                  | needs batch
          http: {url: 'API/a', each: {url: '{id}'}}         | extract: partition; partition_by: d | partition
          http: {url: 'API/a'}                              | deletes: {keys: auto}            | auto needs
          http: {url: 'API/a'}                              | incremental: {}; deletes: {keys: {http: {url: k, params: {a: '{since}'}}}} | every live key
          jdbc: {connection: shop, table: a}                |                                  | not a database
          jdbc: {table: a}                                  | incremental: {}                  | cursor_field
          jdbc: {table: a}                                  | parent: head                     | needs match
          jdbc: {query: 'select :since'}                    | incremental: {}                  | initial_value
          jdbc: {query: 'select {since}'}                   | incremental: {}                  | without braces
          """)
  void aContradictionIsRefusedAtItsLine(String source, String lines, String advice) {
    project.configure(
        "connections: {shop: {base_url: '" + api.url() + "'}, erp: {url: 'jdbc:duckdb:erp.db'}}");
    keyed("head", "");
    route(
        "t",
        "source: {"
            + source
            + "}\nprimary_key: id\n"
            + (lines == null ? "" : lines.replace("; ", "\n")));
    assertThat(project.expect(2, "run")).containsPattern("routes/t.yaml:\\d").contains(advice);
    assertThat(api.take()).isEmpty();
  }

  @Test
  void checkAndPreviewWorkBeforeAnythingIsStored() {
    api.on("/head", r -> json("[7]"));
    api.on("/head/7", r -> json("{'id': 7}"));
    api.on("/head/7/lines", r -> json("[{'sku': 'bolt'}]"));
    keyed("head", "each: {url: 'head/{id}'}", "deletes: {keys: {http: {url: keys}}}");
    route("line", "parent: head\nsource: {http: {url: 'API/head/{parent.id}/lines'}}");

    assertThat(project.expect(0, "preview", "line")).contains("parent_id", "bolt");
    assertThat(project.expect(1, "check")).contains("/keys: HTTP 404");
    api.on("/keys", r -> json("[7]"));
    project.expect(0, "check");
    project.assertRows("select count(*) from pannier.extracts", "0");
  }
}
