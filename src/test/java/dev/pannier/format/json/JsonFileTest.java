package dev.pannier.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pannier.format.RouteReader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which parts of a JSON file are its records. */
class JsonFileTest {
  private RouteReader reader;

  @BeforeEach
  void createReader(@TempDir Path folder) {
    reader = new RouteReader(folder);
  }

  private List<String> read(String name, String json) {
    return reader.read(name, json.replace('\'', '"').getBytes(UTF_8)).stream()
        .map(record -> record.replace("\"", ""))
        .toList();
  }

  private List<String> read(String json) {
    return read("t.json", json);
  }

  private void configure(String key, String selector) {
    reader.keyedBy(key == null ? new String[0] : key.split(" "));
    reader.with(selector == null ? "" : "data_selector: " + selector);
  }

  private static String repeat(int count, String template) {
    return IntStream.range(0, count).mapToObj(template::formatted).collect(joining(","));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          id   |        | {'id':7,'to':'Ann','lines':[{'id':1}]}                  | id=7 lines=[{id:1}] to=Ann
          id   |        | {'lines':[{'id':1}],'id':7}                             | id=7 lines=[{id:1}]
          id   |        | {'id':7,'lines':[],'tags':['a']}                        | id=7 lines=[] tags=[a]
          id   |        | {'ID':7,'status':'failed'}                              | id=7 status=failed
          o.id |        | {'o':{'id':7},'lines':[]}                               | lines=[] o={id:7}
          id   |        | {'id':'x','has_more':false,'data':[{'id':1},{'id':2}]}  | id=1; id=2
          id   |        | {'shop':'A','orders':[{'id':1}]}                        | id=1
          id n |        | {'id':7,'lines':[{'id':7,'n':1}]}                       | id=7 n=1
               |        | {'base':'EUR','rates':{'USD':1.1}}                      | base=EUR rates={USD:1.1}
               |        | {'ok':true,'count':1,'next':null,'meta':{},'x':[{'a':1}]} | a=1
               |        | {'type':'FeatureCollection','features':[{'a':1}]}       | a=1
               | .      | {'a':{'x':1},'b':{'x':2}}                               | a={x:1} b={x:2}
               | .      | [{'a':1},{'a':2}]                                       | a=1; a=2
               | d      | {'d':{'user':{'x':1},'shop':{'y':2}}}                   | shop={y:2} user={x:1}
          a.x  | d      | {'d':{'a':{'x':1},'b':{'x':2}}}                         | a={x:1} b={x:2}
               | d.*    | {'d':{'u':{'id':'u'},'v':{'n':2}}}                      | id=u; n=2 object_key=v
          n    | d.*    | {'d':{'7':{'n':7},'x':{'n':8}}}                         | n=7; n=8 object_key=x
               | d.*.*  | {'d':{'2025':{'EUR':{'n':1}}}}                          | n=1 object_key=2025 object_key_2=EUR
               | d.*    | {'d':{'a':[{'n':1},{'n':2}],'b':[]}}                    | n=1 object_key=a; n=2 object_key=a
               | "*.r"  | [{'r':[{'n':1}]},{'r':[]},{'r':{'n':2}}]                | n=1; n=2
               | e.*.n  | {'e':[{'n':{'a':1}},{'c':2}]}                           | a=1; 1: this element has no record at data_selector 'e.*.n'
               | e.*.n  | {'e':[]}                                                | ~~
               |        | [{'a':NaN,'b':-Infinity,'c':'NaN'}]                     | a=null b=-Infinity c=NaN
          """)
  void findsTheRecords(String key, String selector, String json, String records) {
    configure(key, selector);
    assertThat(String.join("; ", read(json))).isEqualTo(records);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
             |   | {'to':'Ann','lines':[{'n':1},{'n':2}]}              | lines   | 2
             |   | {'to':'Ann','lines':[{'n':1},{'n':2}]}              | .       | 1
             |   | {'to':'Ann','a':[1],'b':[2]}                        | .       | 1
          id |   | {'id':'x','results':[{'id':1},{'id':2}]}            | results | 2
          id |   | {'id':'x','count':2,'users':[{'id':1},{'id':2}]}    | users   | 2
             |   | {'by':'crm','data':{'items':[{'n':1},{'n':2}]}}     | data.items | 2
             |   | {'orders':{'edges':[]}}                             | orders.edges | 0
             |   | {'status':'ok','data':{'n':1}}                      | data    | 1
          id |   | {'order':{'id':1,'lines':[{'n':1},{'n':2}]}}        | order   | 1
             |   | {'users':{'ann':{'n':1},'bo':{'n':2}}}              | users.* | 2
             |   | {'ann':{'n':1},'bo':{'n':2}}                        | "*"     | 2
             | d | {'d':{'ann':{'n':1},'bo':{'n':2,'m':3},'cy':null}}  | d.      | 1
             | d | {'d':{'u1':{'n':1}}}                                | d.*     | 1
             | r | [{'r':[{'n':1},{'n':2}]}]                           | "*.r"   | 2
             |   | {'error':{'code':401,'reason':'expired'}}           | .       | 1
             |   | {'errors':[{'reason':'expired'}]}                   | errors  | 1
             |   | {'title':'Gone','status':404}                       | .       | 1
             |   | {'message':'Not Found'}                             | .       | 1
             |   | {'data':null}                                       | .       | 1
          """)
  void refusesADoubtWithARemedyThatWorks(
      String key, String selector, String json, String remedy, int records) {
    configure(key, selector);
    assertThatThrownBy(() -> read(json))
        .satisfies(
            e -> assertThat(e.getMessage() + " ").contains("data_selector: " + remedy + " "));
    configure(key, remedy);
    assertThat(read(json)).hasSize(records).noneMatch(entry -> entry.startsWith("1: "));
  }

  @Test
  void aSelectorWithAWildcardTakesNoErrorOrSlipForAnEmptyList() {
    configure(null, "'*'");
    assertThatThrownBy(() -> read("{'error':{'reason':'x'}}")).hasMessageContaining("an error");
    assertThatThrownBy(() -> read("{'message':'Not Found'}")).hasMessageContaining("matches no");
    configure(null, "e.*.nod");
    assertThatThrownBy(() -> read("{'e':[{'node':{}}]}")).hasMessageContaining("matches no");
  }

  @Test
  void earlierFilesTellAnOrderWithManyLinesFromAnEnvelope() {
    configure("id", null);
    String order = "{'id':7,'to':'Ann','lines':[%s]}";
    String large = order.formatted(repeat(100_000, "{'id':%d,'n':1}"));
    assertThatThrownBy(() -> read(large)).hasMessageContaining("data_selector: lines");
    read(order.formatted(""));
    assertThat(read(large)).hasSize(1);
  }

  @Test
  void aRouteThatLoadedTheElementsDoesNotTurnToTheirEnvelope() {
    configure("id", null);
    read("[{'id':1,'n':1}]");
    assertThat(read("{'id':'x','data':[{'id':2,'n':1}]}")).containsExactly("id=2 n=1");
    assertThat(read("{'id':'x','data':[]}")).isEmpty();
    assertThatThrownBy(() -> read("{'id':'x','by':'crm','users':[{'id':2,'n':1}]}"))
        .hasMessageContaining("data_selector: users");
  }

  @Test
  void recordsStreamPastTheSizeOfOne() {
    String text = "x".repeat(1 << 20);
    String edges = repeat(18, "{'node':{'id':%d},'text':'" + text + "'}");
    assertThat(read("{'edges':[" + edges + "],'count':18}")).hasSize(18);
    configure("id", "edges.*.node");
    assertThat(read("{'edges':[" + edges + "]}")).hasSize(18);
    configure("id", null);
    String lines = repeat(2, "{'n':%d,'text':'" + text + "'}");
    assertThatThrownBy(() -> read("{'lines':[" + lines + "],'id':7}"))
        .hasMessageContaining("data_selector: .");
    configure(null, "d");
    assertThatThrownBy(() -> read("{'d':{" + repeat(2000, "'u%d':{'n':1}") + "}}"))
        .hasMessageContaining("d.*");
  }

  @Test
  void arraysInJsonLinesNameTheOptionThatReadsThem() {
    String document = "[{'a':1},\n{'a':2}\n]";
    assertThatThrownBy(() -> read("t.jsonl", document)).hasMessageContaining("format: json");
    String batches = "[{'a':1}]\n[{'a':2}]";
    assertThat(read("t.jsonl", batches)).allMatch(entry -> entry.contains("data_selector: *"));
    reader.with("format: json");
    assertThat(read("t.jsonl", document)).containsExactly("a=1", "a=2");
    configure(null, "'*'");
    assertThat(read("t.jsonl", batches)).containsExactly("a=1", "a=2");
  }

  @Test
  void aSelectorAppliesToEachOfJsonLines() {
    configure(null, "e.*.n");
    assertThat(read("t.jsonl", "{'e':[{'n':{'a':NaN}}]}\n{'e':[{'n':{'a':2}},7]}\n"))
        .containsExactly("a=null", "a=2", "2: this element has no record at data_selector 'e.*.n'");
  }
}
