package dev.pannier.source.http;

import static dev.pannier.testing.TestApi.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** `.` and `*` in an API's `data_selector`. */
class DataSelectorTest extends RequestFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          o.edges.*.node | {'o':{'edges':[{'node':{}}],'pageInfo':{'hasNextPage':true}}} | hasNextPage
          data.*         | {'data':{'a':{'n':1}},'total':2}                              | total
          *              | {'a':{'n':1},'next':'x'}                                      | next
          o.*.lines      | {'o':[{'lines':[]},{'lines':[{}],'has_more':true}]}           | has_more
          .              | {'items':[1],'has_more':true}                                 | has_more
          .              | {'error':'expired'}                                           | reports an error
          data           | {'data':{'a':{'n':1},'b':{'n':2}}}                            | data.*
          """)
  void aReplyThatIsNotWholeFails(String selector, String reply, String message) {
    api.on("/t", request -> json(reply));
    assertThatThrownBy(() -> read("data_selector: '" + selector + "'"))
        .hasMessageContaining(message);
  }

  @Test
  void anOffsetCountsTheElementsAtTheWildcard() {
    api.on(
        "/t",
        request ->
            json(
                switch (request.number("offset")) {
                  case 0 -> "{'o':[{'lines':[{'n':1},{'n':2},{'n':3}]},{'lines':[]}]}";
                  case 2 -> "{'o':[{'lines':[]}]}";
                  default -> "{'o':[]}";
                }));
    read("data_selector: o.*.lines, paginator: {type: offset, limit: 2}");
    assertThat(api.take()).map(request -> request.number("offset")).containsExactly(0, 2, 3);
  }

  @Test
  void selectsRecordsIdsAndKeys() {
    api.on(
        "/edges",
        request ->
            json(
                request.json().has("after")
                    ? "{'edges':[{'node':{'id':2,'n':NaN}},{'cursor':'c'}],'page':{'end':null}}"
                    : "{'edges':[{'cursor':'a','node':{'id':1,'n':5}}],'page':{'end':'a'}}"));
    keyed(
        "edges",
        "data_selector: edges.*.node, body: {}, paginator: {type: cursor, location: body,"
            + " cursor_param: after, cursor_path: page.end}");
    api.on("/one", request -> json("{'id':7,'total':59,'error':'x','lines':[{'id':1}]}"));
    keyed("one", "data_selector: .");
    api.on("/listed", request -> json("{'ids':{'a':{'id':'a'}}}"));
    api.on("/detail", request -> json("{'data':{'a':{'id':'a','n':3}}}"));
    keyed("listed", "data_selector: ids.*, each: {url: 'API/detail/{id}', data_selector: data.*}");
    api.on("/keyless", request -> json("{'id':7,'lines':[{'n':1}]}"));
    keyed("keyless", "timeout: 60s");
    project.expect(1, "run");
    project.assertRows("select id, n from edges order by 1", "1|5", "2|null");
    project.assertRows("select id, total from one", "7|59");
    project.assertRows("select id, n from listed", "a|3");
    project.assertRows(
        "select route from pannier.queue where cast(record as text) like '%cursor%'", "edges");
    assertThat(outcomes().get("keyless")).contains("data_selector: .");
  }
}
