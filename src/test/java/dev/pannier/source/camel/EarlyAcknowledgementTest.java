package dev.pannier.source.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EarlyAcknowledgementTest {
  private TestProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.configure(Serving.SERVER);
    project.route("t", "source: camel");
    project.write(
        "routes/store.camel.yaml",
        """
        - from: {uri: "direct:first", steps: [{to: {uri: direct, parameters: {name: second}}}]}
        - from: {uri: "direct:second", steps: [{to: "pannier:t"}]}
        """);
  }

  private void feed(String steps, String more) {
    project.write(
        "routes/feed.camel.yaml", "- from: {uri: 'file:inbox', steps: [" + steps + "]}\n" + more);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          wireTap      | {wireTap: {uri: 'pannier:t'}}
          wireTap      | {choice: {when: [{simple: '${body} == 1', steps: [{log: x}]}], otherwise: {steps: [{wireTap: {uri: '{{env:NOT_SET:direct:first}}'}}]}}}
          aggregate    | {aggregate: {correlationExpression: {constant: a}, completionSize: 9, aggregationStrategy: '#class:org.apache.camel.processor.aggregate.GroupedBodyAggregationStrategy', steps: [{doTry: {steps: [{to: 'direct:first'}], doFinally: {steps: [{log: x}]}}}]}}
          resequence   | {resequence: {simple: '${body}', steps: [{toD: 'pannier:${header.route}'}]}}
          onCompletion | {log: x}, {onCompletion: {steps: [{recipientList: {constant: 'log:x, direct:second'}}]}}
          """)
  void aStepThatDetachesTheMessageIsRefused(String step, String yaml) {
    feed(yaml, "");
    assertThat(project.expect(2, "check"))
        .contains("routes/feed.camel.yaml: " + step, "pannier:t", "allow_loss: true");
  }

  @Test
  void aQueueIsRefusedUnlessItIsAwaitedOrLossIsAllowed() {
    String queue = "- from: {uri: 'seda:held?pollTimeout=100', steps: [{to: 'direct:first'}]}";
    feed("{to: 'seda:held?waitForTaskToComplete=Always'}", queue);
    project.expect(0, "check");
    feed("{to: 'seda:held'}", queue);
    assertThat(project.expect(2, "check")).contains("seda:", "Use direct:");
    assertThat(project.expect(2, "serve")).contains("seda:", "allow_loss: true");
    project.route("t", "source: {camel: {allow_loss: true}}");
    project.expect(0, "check");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{wireTap: {uri: 'log:${header.name}'}}", "{to: 'seda:audit'}"})
  void whatOnlyBranchesOffIsAllowed(String branch) {
    feed(branch + ", {to: 'direct:first'}", "- from: {uri: 'seda:audit', steps: [{log: seen}]}");
    project.expect(0, "check");
  }
}
