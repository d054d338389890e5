package dev.pannier.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pannier.cli.Pannier;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * A command in a process of its own, which can be killed. `-Dpannier.launcher` names a launcher to
 * start it with, whose class archive makes many starts quicker than the tests' class path does.
 */
public final class PannierProcess implements AutoCloseable {
  private static final String LAUNCHER = System.getProperty("pannier.launcher");

  private final Process process;
  private final Path log;
  private final int port = Ports.reserve();

  public PannierProcess(TestProject project, String... arguments) throws IOException {
    // A killed process leaves DuckDB's native library behind, so each has a folder that is removed.
    Path scratch = Files.createTempDirectory(project.folder(), "process");
    log = scratch.resolve("log");
    List<String> options =
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Djava.io.tmpdir=" + scratch);
    List<String> command = new ArrayList<>();
    if (LAUNCHER == null) {
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(options);
      command.addAll(List.of("-cp", classPath(project), Pannier.class.getName()));
    } else {
      command.add(LAUNCHER);
    }
    command.addAll(List.of("-C", project.folder().toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(project.environment());
    builder.environment().put("PORT", String.valueOf(port));
    builder.environment().put("JAVA_OPTS", String.join(" ", options));
    process = builder.start();
  }

  /** The tests' own, less the jars that the project is to bring in its `lib`. */
  private static String classPath(TestProject project) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .filter(
            entry ->
                !Files.exists(
                    project.folder().resolve("lib").resolve(Path.of(entry).getFileName())))
        .collect(joining(File.pathSeparator));
  }

  public int port() {
    return port;
  }

  public String log() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGTERM, and returns the exit code. */
  public int terminate() throws InterruptedException {
    process.destroy();
    assertThat(process.waitFor(1, TimeUnit.MINUTES)).as("ended after SIGTERM").isTrue();
    return process.exitValue();
  }

  /** Sends SIGKILL. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() throws IOException {
    kill();
    System.out.println(log());
    FileUtils.deleteDirectory(log.getParent().toFile());
  }
}
