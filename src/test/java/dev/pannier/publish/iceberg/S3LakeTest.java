package dev.pannier.publish.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.Ports;
import dev.pannier.testing.S3Server;
import dev.pannier.testing.TestWarehouse;
import java.util.Map;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Test;

/** A lake on S3, with its catalog in a PostgreSQL warehouse. */
class S3LakeTest extends LakeContract {
  private final S3Server server = S3Server.shared();
  private final String bucket = server.newBucket();

  @Override
  protected TestWarehouse warehouse() {
    return TestWarehouse.POSTGRES;
  }

  @Override
  protected String newDestination() {
    return "iceberg: {location: '" + location() + "/', " + server.options() + "}";
  }

  @Override
  String location() {
    return "s3://" + bucket + "/lake";
  }

  @Override
  FileIO io() {
    S3FileIO io = new S3FileIO(() -> S3Server.shared().client());
    io.initialize(Map.of());
    return io;
  }

  @Test
  void theProjectsVariablesSayWhatTheLakeLeavesOut() {
    project.configure("destinations: {there: {iceberg: {location: '" + location() + "'}}}\n");
    project
        .environment()
        .putAll(
            Map.of(
                "AWS_ENDPOINT_URL",
                server.endpoint(),
                "AWS_ACCESS_KEY_ID",
                S3Server.ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                "a-wrong-key"));
    project.fileRoute("t", "");
    drop("v", 1, id -> "a");

    assertThat(project.expect(1, "run"))
        .contains("cannot publish t to there", "403", "destinations.there")
        .doesNotContain("a-wrong-key", "unexpected");

    project.environment().put("AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY);
    project.environment().put("HTTP_PROXY", "127.0.0.1:" + Ports.reserve());
    assertThat(project.expect(1, "publish")).contains("Connection refused");

    project.environment().put("NO_PROXY", "127.0.0.1");
    project.expect(0, "publish");
    assertPublished();
  }
}
