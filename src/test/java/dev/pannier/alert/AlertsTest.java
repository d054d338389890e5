package dev.pannier.alert;

import static dev.pannier.testing.HealthAssertions.assertStatus;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.util.GreenMail;
import dev.pannier.testing.Endpoint;
import dev.pannier.testing.MailServer;
import dev.pannier.testing.Ports;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import jakarta.mail.internet.MimeMessage;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AlertsTest {
  private final Endpoint hook = new Endpoint();
  private final Endpoint api = new Endpoint();
  private TestProject project;

  @BeforeEach
  void start(@TempDir Path folder) {
    project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.configure(hook.asWebhook());
    api.answer(query -> null);
  }

  @AfterEach
  void stop() {
    hook.close();
    api.close();
  }

  @Test
  void aFailureIsAnnouncedOnceAndAGoodLoadDoesNotClearIt() {
    project.route("t", api.asSource() + "primary_key: id");
    project.expect(1, "run");
    project.expect(1, "run");
    project.expect(0, "load");
    assertThat(hook.alerts()).containsExactly("t failed failed");
    assertThat(hook.bodies().get(0)).contains("500");

    api.answer(query -> "[{\"id\": 1}]");
    project.run();
    project.run();
    assertThat(hook.alerts()).containsExactly("t failed failed", "t recovered failed");
  }

  @Test
  void whatWasNotDeliveredIsSentLaterInOrder() {
    project.route("t", api.asSource() + "primary_key: id");
    hook.answer(query -> null);
    assertThat(project.expect(1, "run")).contains("will be sent again").doesNotContain(hook.url());

    hook.answer(query -> "{}");
    api.answer(query -> "[{\"id\": 1}]");
    project.run();
    assertThat(hook.alerts()).containsExactly("t failed failed", "t recovered failed");
  }

  @Test
  void deadLettersClearWhenTheQueueHasNoneAndNoValueIsQuoted() {
    project.fileRoute("t", "primary_key: id\ntargets: {t: {columns: {n: bigint}}}");
    project.drop("t", "1.csv", "id,n\n1,private-value\n2,5\n");
    String said = project.expect(3, "run") + project.run();
    assertThat(hook.alerts()).containsExactly("t dead_letters dead_letters");

    project.drop("t", "2.csv", "id,n\n1,4\n");
    project.run();
    assertThat(hook.alerts())
        .containsExactly("t dead_letters dead_letters", "t recovered dead_letters");
    assertThat(said + hook.bodies()).doesNotContain("private-value");
  }

  @Test
  void droppingTheLastDeadLetterClearsItsAlert() {
    project.fileRoute("t", "primary_key: id");
    project.drop("t", "1.csv", "id,n\n,1\n2,5\n");
    project.expect(3, "run");
    project.expect(0, "queue", "drop", "t", "--yes");
    assertThat(hook.alerts())
        .containsExactly("t dead_letters dead_letters", "t recovered dead_letters");
  }

  @Test
  void machinesWithOneWarehouseAnnounceAFailureOnce(@TempDir Path machines) {
    String settings = TestWarehouse.POSTGRES.settings() + hook.asWebhook();
    List<TestProject> nodes =
        Stream.of("a", "b", "c")
            .map(name -> new TestProject(machines.resolve(name), TestWarehouse.DUCKDB))
            .toList();
    for (TestProject node : nodes) {
      node.configure(settings);
      node.route("t", api.asSource() + "primary_key: id");
    }
    nodes.get(0).expect(1, "run");
    nodes.get(1).expect(1, "run");
    api.answer(query -> "[{\"id\": 1}]");
    nodes.get(2).run();
    assertThat(hook.alerts()).containsExactly("t failed failed", "t recovered failed");

    nodes.get(0).run();
    api.answer(query -> null);
    nodes.get(1).expect(1, "run");
    assertThat(hook.alerts())
        .containsExactly("t failed failed", "t recovered failed", "t failed failed");
  }

  @Test
  void anAlertGoesOutWithNeitherWarehouseNorLocalState() {
    project.configure(
        hook.asWebhook()
            + "warehouse: {url: 'jdbc:postgresql://127.0.0.1:"
            + Ports.reserve()
            + "/dw'}");
    project.write("data", "a file where the folder should be");
    project.fileRoute("t", "primary_key: id");
    project.expect(1, "run");
    assertThat(hook.alerts()).containsExactly("t failed failed");
  }

  @Test
  void rowBoundsWarnOrRefuse() {
    project.fileRoute("t", "primary_key: id\nexpect: {min_rows: 2}");
    project.drop("t", "1.csv", "id\n1\n");
    assertThat(project.expect(3, "run")).contains("min_rows");
    project.run();
    assertThat(hook.alerts()).containsExactly("t expectation min_rows");

    project.fileRoute("t", "primary_key: id\nexpect: {min_rows: 2, max_rows: 2, on_miss: fail}");
    project.drop("t", "2.csv", "id\n2\n3\n");
    project.drop("t", "3.csv", "id\n4\n5\n6\n");
    assertThat(project.expect(1, "run")).contains("max_rows");
    project.assertRows("select id from t order by id", "1", "2", "3");
    assertThat(hook.alerts())
        .containsExactly(
            "t expectation min_rows",
            "t failed failed",
            "t dead_letters dead_letters",
            "t recovered min_rows");
  }

  @Test
  void anExtractThatChangesNothingArrivesButIsNotFresh() {
    project.route("t", api.asSource() + "primary_key: id\nexpect: {arrives: 1ms, fresh: 1ms}");
    api.answer(query -> "[{\"id\": 1}]");
    project.run();
    assertThat(project.expect(3, "run")).contains("expect.fresh").doesNotContain("expect.arrives");
    api.answer(query -> "[{\"id\": 1, \"v\": 2}]");
    project.run();
    assertThat(hook.alerts()).containsExactly("t expectation fresh", "t recovered fresh");
  }

  @Test
  void aRecordMayWaitForADay() {
    project.fileRoute("t", "primary_key: id\ntargets: {t: {require: id > 1}}");
    project.drop("t", "1.csv", "id\n1\n2\n");
    project.run();
    project.expect(0, "sql", "update pannier.held set held_at = held_at - interval '25 hours'");
    assertThat(project.expect(3, "run")).contains("expect.waiting");
    assertThat(hook.alerts()).containsExactly("t expectation waiting");
    assertThat(assertStatus(project, "t", "late")).containsOnlyOnce("expect.waiting");
  }

  @Test
  void emailGoesToEveryRecipient() throws Exception {
    GreenMail mail = MailServer.start();
    try {
      mail.setUser("a@example.com", "loader", "p&ss={{word}}+");
      String settings =
          "alerts: [{email: {host: 127.0.0.1, port: %d, user: loader, password: '%s', from:"
              + " a@example.com, to: [b@example.com, c@example.com]}}]";
      project.route("t", api.asSource());
      project.configure(settings.formatted(mail.getSmtp().getPort(), "mistyped"));
      assertThat(project.expect(1, "run"))
          .contains("will be sent again")
          .doesNotContain("mistyped");

      project.configure(settings.formatted(mail.getSmtp().getPort(), "p&ss={{word}}+"));
      project.expect(1, "run");
      MimeMessage[] received = mail.getReceivedMessages();
      assertThat(received).hasSize(2);
      assertThat(received[0].getSubject()).isEqualTo("Pannier: t failed");
      assertThat(received[0].getContent().toString()).contains("t failed", "500");
    } finally {
      mail.stop();
    }
  }
}
