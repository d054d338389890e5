package dev.pannier.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A whole process, from start to exit.
 *
 * @param residentMegabytes its peak, or 0 where there is no /proc to tell
 */
record Timed(double seconds, long residentMegabytes, String out) {
  static Timed run(Map<String, String> environment, String... command)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile("benchmark", ".out");
    Path err = Files.createTempFile("benchmark", ".err");
    try {
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile());
      builder.environment().putAll(environment);
      long start = System.nanoTime();
      Process process = builder.start();
      long peak = 0;
      while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
        peak = Math.max(peak, peakKilobytes(process));
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      assertThat(process.exitValue())
          .as("%s%n%s", List.of(command), Files.readString(err))
          .isZero();
      return new Timed(seconds, peak / 1024, Files.readString(out));
    } finally {
      Files.delete(out);
      Files.delete(err);
    }
  }

  private static long peakKilobytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException endedOrNotLinux) {
      return 0;
    }
  }
}
