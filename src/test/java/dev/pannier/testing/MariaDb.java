package dev.pannier.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A real MariaDB server on loopback, from the machine's own programs, as whoever runs the tests.
 */
public final class MariaDb implements AutoCloseable {
  private final Path folder;
  private final int port = Ports.reserve();
  private final Process server;
  private int databases;

  /** Keeps the server's files in this folder. */
  public MariaDb(Path folder) throws IOException, InterruptedException {
    this.folder = folder;
    if (start("mariadb-install-db", "--auth-root-authentication-method=normal", "--skip-test-db")
            .waitFor()
        != 0) {
      throw new IllegalStateException("MariaDB cannot be set up:\n" + log());
    }
    server =
        start(
            "mariadbd",
            "--user=" + System.getProperty("user.name"),
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=socket",
            "--innodb-flush-log-at-trx-commit=0");
    Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
    Waiting.until(
        () -> {
          if (!server.isAlive()) {
            throw new IllegalStateException("MariaDB does not start:\n" + log());
          }
          if (!log().contains("ready for connections")) {
            throw new AssertionError("MariaDB is not ready:\n" + log());
          }
        });
  }

  private Process start(String program, String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                find(program),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                "--skip-name-resolve",
                "--innodb-log-file-size=4M"));
    command.addAll(List.of(options));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  /** Debian has the server in /usr/sbin, which is only on root's path. */
  private static String find(String program) {
    return Stream.concat(
            Stream.of(System.getenv("PATH").split(File.pathSeparator)), Stream.of("/usr/sbin"))
        .map(directory -> Path.of(directory, program))
        .filter(Files::isExecutable)
        .map(Path::toString)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "The tests need MariaDB's "
                        + program
                        + ". Install it, as with apt-get install mariadb-server, or run .ci/run."));
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("log"));
  }

  /** The JDBC URL of a new, empty database, with its user. */
  public String newDatabase() throws SQLException {
    String address = "jdbc:mariadb://127.0.0.1:" + port + "/";
    String name = "test" + ++databases;
    try (Connection connection = DriverManager.getConnection(address + "?user=root");
        Statement statement = connection.createStatement()) {
      statement.execute("create database " + name);
    }
    return address + name + "?user=root";
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }
}
