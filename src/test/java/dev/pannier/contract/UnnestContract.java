package dev.pannier.contract;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** `unnest` through arrays, and of objects. */
interface UnnestContract extends Contract {
  private void dropJson(String name, String... records) {
    drop(name, String.join("\n", records).replace('\'', '"'));
  }

  @Test
  default void unnestReachesThroughArraysUnderEveryStrategy() {
    datedRoute(
        """
        primary_key: id
        extract: full
        targets:
          item: {unnest: line_items, surrogate_key: item_sk}
          tax:
            unnest: line_items.taxes
            surrogate_key: sk
            derive: {line: _index_line_items + 1}
            lookups: {item_sk: {target: item, match: {sku: sku}}}
          log: {unnest: line_items.taxes, strategy: append}
          first: {unnest: line_items.taxes, strategy: append_new}
          fresh: {unnest: line_items.taxes, strategy: replace}
          emptied: {unnest: line_items.taxes, strategy: truncate}
          daily: {unnest: line_items.taxes, strategy: snapshot, surrogate_key: sk}
        """);
    dropJson(
        "2026-01-01.jsonl",
        "{'id':1,'lineItems':{'sku':'a','taxes':{'rate':7,'sku':'a'}}}",
        "{'id':2,'lineItems':{'sku':'b','taxes':[{'rate':8}]}}",
        "{'id':3,'lineItems':{'sku':'c','taxes':[{'rate':9}]}}");
    run();
    assertThat(project().records("select * from tax").get(0).has("_index_line_items")).isFalse();
    List<String> firstKey = project().rows("select sk from tax where rate = 7");
    String unchanged = "{'id':2,'lineItems':{'sku':'b','taxes':[{'rate':8}]}}";
    dropJson(
        "2026-01-01_later.jsonl",
        "{'id':1,'lineItems':[{'sku':'a','taxes':[{'rate':7,'sku':'a'},{'rate':19}]},{'sku':'d'},"
            + "{'sku':'e','taxes':{'rate':5,'sku':'e'}}]}",
        unchanged,
        "{'id':3,'lineItems':[{'sku':'c','taxes':[]}]}",
        "{'id':4,'lineItems':[{'sku':'f','taxes':[{'rate':1}],'taxes_has_more':true}]}");
    run(3);
    String places = "select parent_id, _index_line_items, _index, rate from %s order by 1, 2, 3";
    for (String table : List.of("tax", "log_latest", "fresh", "emptied", "daily")) {
      assertRows(places.formatted(table), "1|0|0|7", "1|0|1|19", "1|2|0|5", "2|0|0|8");
    }
    assertRows(places.formatted("first"), "1|0|0|7", "2|0|0|8", "3|0|0|9");
    assertRows(
        "select rate, line, i._index from tax join item i using (item_sk) order by 1",
        "5|3|2",
        "7|1|0");
    assertRows("select count(distinct sk) from tax", "4");
    assertThat(project().rows("select sk from tax where rate = 7")).isEqualTo(firstKey);
    assertRows("select count(*) from pannier.queue where reason like '%taxes_has_more%'", "6");
  }

  @Test
  default void anUnnestedTableThatFormat1LeftEmptyIsFilled() {
    route("primary_key: id\ntargets: {tax: {unnest: items.taxes}}");
    dropJson("1.jsonl", "{'id':1,'items':[{'taxes':[{'rate':7}]}]}");
    run();
    sql(
        """
        delete from tax;
        update pannier.targets set model = replace(replace(model, '"provenance"', '"a"'), '"fields"', '"fields":[],"b"')
        """);
    run();
    assertRows("select rate from tax", "7");
  }

  @Test
  default void theGuardFollowsUnnestThroughArrays() {
    route("targets: {t: {}, tax: {unnest: items.taxes}}");
    dropJson("1.jsonl", String.join("\n", nCopies(10, "{'items':[{'a':1,'taxes':[{'rate':7}]}]}")));
    run();
    dropJson("2.jsonl", String.join("\n", nCopies(10, "{'items':[{'taxes':[{'rate':8}]}]}")));
    run();
    dropJson("3.jsonl", String.join("\n", nCopies(10, "{'items':[{'taxes':[{'pct':9}]}]}")));
    assertThat(run(1)).contains("items.taxes.rate");
  }
}
