package dev.pannier.source.camel;

import static dev.pannier.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.testing.PannierProcess;
import dev.pannier.testing.Serving;
import dev.pannier.testing.TestProject;
import dev.pannier.testing.TestWarehouse;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the recipe in the manual, with its component only in the project's `lib`. */
class SftpRecipeTest {
  private static final Pattern EXAMPLE =
      Pattern.compile("```yaml\n# (routes/shipments\\S*)\n(.*?)```", Pattern.DOTALL);
  private static final String PASSWORD = "p&ss+w=rd";

  @Test
  void aFileOnTheServerIsLoadedAndThenMoved(@TempDir Path folder) throws Exception {
    TestProject project = new TestProject(folder, TestWarehouse.DUCKDB);
    project.configure(Serving.SERVER);
    EXAMPLE
        .matcher(Files.readString(Path.of("docs/streams.md")))
        .results()
        .forEach(example -> project.write(example.group(1), example.group(2)));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      String jar = Path.of(entry).getFileName().toString();
      if (jar.matches("(camel-ftp|jsch|commons-net)-.*")) {
        project.write("lib/" + jar, Files.readAllBytes(Path.of(entry)));
      }
    }
    assertThat(folder.resolve("lib").toFile().list()).hasSize(4);
    project.write(
        "server/outgoing/1.json", "[{\"id\": 1, \"kilos\": 2.50}, {\"id\": 2, \"kilos\": 7}]");

    try (SshServer server = SshServer.setUpDefaultServer()) {
      SimpleGeneratorHostKeyProvider keys = new SimpleGeneratorHostKeyProvider();
      server.setHost("127.0.0.1");
      server.setKeyPairProvider(keys);
      server.setPasswordAuthenticator((user, password, session) -> password.equals(PASSWORD));
      server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
      server.setFileSystemFactory(new VirtualFileSystemFactory(folder.resolve("server")));
      server.start();
      String hostKey = PublicKeyEntry.toString(keys.loadKeys(null).get(0).getPublic());
      Path knownHosts =
          project.write("known_hosts", "[127.0.0.1]:" + server.getPort() + " " + hostKey + "\n");
      project
          .environment()
          .putAll(
              Map.of(
                  "SFTP_SERVER",
                  "127.0.0.1:" + server.getPort(),
                  "SFTP_PASSWORD",
                  PASSWORD,
                  "SFTP_KNOWN_HOSTS",
                  knownHosts.toString()));

      try (PannierProcess serve = new PannierProcess(project, "serve")) {
        until(() -> assertThat(folder.resolve("server/outgoing/done/1.json")).exists());
        assertThat(serve.terminate()).isZero();
        assertThat(serve.log()).doesNotContain(PASSWORD);
      }
    }
    project.assertRows("select id, kilos from shipments order by id", "1|2.5", "2|7");
  }
}
