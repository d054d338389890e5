package dev.pannier.source.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Relay;
import dev.pannier.testing.S3Server;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class S3FolderTest extends RemoteFolderContract {
  private final S3Server server = S3Server.shared();
  private final S3Client client = server.client();
  private final String bucket = server.newBucket();

  @Override
  TestFolder openFolder() throws IOException {
    relay = new Relay(server.port());
    return new TestFolder(server.folderOf(bucket).resolve("in/box")) {
      @Override
      void put(String name, String text) {
        client.putObject(
            request -> request.bucket(bucket).key("in/box/" + name), RequestBody.fromString(text));
      }

      /** An object's time is the store's, in whole seconds. */
      @Override
      void letTimePass() throws InterruptedException {
        Thread.sleep(1050 - System.currentTimeMillis() % 1000);
      }
    };
  }

  @AfterEach
  void closeClient() {
    client.close();
  }

  @Override
  String access() {
    return "dir: 's3://%s/in/box/', %s"
        .formatted(bucket, server.options().replace(server.endpoint(), endpoint()));
  }

  private String endpoint() {
    return "http://127.0.0.1:" + relay.port();
  }

  @Override
  AutoCloseable holdArchiving() {
    relay.silenceAt("x-amz-copy-source");
    return () -> relay.silenceAt(null);
  }

  @Override
  boolean isArchivingHeld() {
    return relay.hasSilencedAny();
  }

  @Test
  void filesThatWereCopiedButNotDeletedAreNotReadAgain() throws Exception {
    route("order: name", "primary_key: id");
    folder.put("1.csv", "id,v\n1,a\n");
    folder.put("2.csv", "id,v\n1,b\n");
    relay.cutAt("DELETE /");
    project.expect(1, "run");
    assertThat(folder.files()).containsExactly("1.csv", "2.csv", "archive/T/1.csv");

    relay.cutAt(null);
    project.run();

    project.assertRows("select records from pannier.files order by extract_id", "1", "0", "1");
    assertThat(folder.files()).allMatch(name -> name.startsWith("archive/"));
  }

  @Test
  void theUsualVariablesGiveCredentialsAndErrorsNameTheOptionButNoSecret() {
    String source = "source: {file: {dir: 's3://%s', endpoint: '" + endpoint() + "'}}";
    project.route("t", source.formatted(bucket));
    project.write(".env", "AWS_ACCESS_KEY_ID=" + S3Server.ACCESS_KEY);
    project.environment().put("AWS_SECRET_ACCESS_KEY", "not-the-secret");
    assertThat(project.expect(1, "--verbose", "check"))
        .contains("secret_key")
        .doesNotContain("not-the-secret", S3Server.ACCESS_KEY);

    project.environment().put("AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY);
    assertThat(project.expect(0, "check")).contains("0 files in s3://" + bucket);
    project.route("t", source.formatted("missing"));
    assertThat(project.expect(1, "check")).contains("NoSuchBucket");
  }

  @Test
  void aBlankPrefixIsPointedOutAndTheMarkersOfFoldersAreNoFiles() throws Exception {
    route("include: '**/*'", "");
    assertThat(project.expect(0, "check")).contains("nothing else under that prefix");
    assertThat(project.run()).contains("nothing else under that prefix");

    folder.put("a b/", "");
    folder.put("a b_$folder$", "");
    assertThat(project.run()).doesNotContain("nothing else");

    folder.put("a b/ü+%20.csv", "id\n1\n");
    project.run();
    project.assertRows("select name from pannier.files", "a b/ü+%20.csv");
    assertThat(folder.files()).containsExactly("a b_$folder$", "archive/T/a b/ü+%20.csv");
  }

  @Test
  void requestsGoThroughTheProxy() throws Exception {
    project.route("t", "source: {file: {dir: 's3://%s', %s}}".formatted(bucket, server.options()));
    project.environment().putAll(Map.of("HTTP_PROXY", endpoint()));
    project.expect(0, "check");
    assertThat(relay.bytesFromServer()).isPositive();
  }
}
