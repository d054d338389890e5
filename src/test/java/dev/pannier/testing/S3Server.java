package dev.pannier.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * One s3proxy on loopback for all tests, with a fresh bucket for each that asks. It has a process
 * of its own, since its Jetty, Guava and logger must not meet those of the tests.
 */
public final class S3Server {
  public static final String REGION = "us-east-1";
  public static final String ACCESS_KEY = "test-access-key";
  public static final String SECRET_KEY = "test-secret-key";

  private static final Path PROGRAM = Path.of("target/test-servers/s3proxy.jar");
  private static S3Server shared;

  private final AtomicInteger buckets = new AtomicInteger();
  private final int port = Ports.reserve();
  private final Path home;

  private S3Server(Path home) {
    this.home = home;
  }

  public static synchronized S3Server shared() {
    if (shared == null) {
      if (!Files.exists(PROGRAM)) {
        throw new IllegalStateException(
            PROGRAM + " is missing. Fetch it with: mvn dependency:copy@s3-server");
      }
      // Whatever a test leaves out, the SDK is to ask no other host for it.
      System.setProperty("aws.disableEc2Metadata", "true");
      try {
        S3Server server = new S3Server(Files.createTempDirectory("s3proxy"));
        server.start();
        shared = server;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  private void start() throws IOException {
    Path settings =
        Files.writeString(
            home.resolve("settings"),
            """
            s3proxy.endpoint=%s
            s3proxy.authorization=aws-v2-or-v4
            s3proxy.identity=%s
            s3proxy.credential=%s
            jclouds.provider=filesystem-nio2
            jclouds.identity=unused
            jclouds.credential=unused
            jclouds.filesystem.basedir=%s
            """
                .formatted(
                    endpoint(),
                    ACCESS_KEY,
                    SECRET_KEY,
                    Files.createDirectory(home.resolve("buckets"))));
    Path log = home.resolve("log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                PROGRAM.toString(),
                "--properties",
                settings.toString())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  process.destroyForcibly().onExit().join();
                  FileUtils.deleteQuietly(home.toFile());
                }));
    Waiting.until(
        () -> {
          if (!process.isAlive()) {
            throw new IllegalStateException("s3proxy does not start:\n" + Files.readString(log));
          }
          new Socket(InetAddress.getLoopbackAddress(), port).close();
        });
  }

  public int port() {
    return port;
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  /** The name of a new, empty bucket. */
  public String newBucket() {
    String name = "bucket" + buckets.incrementAndGet();
    try {
      Files.createDirectory(folderOf(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return name;
  }

  /** Where a bucket's objects can be read, as files. One that is written there breaks listings. */
  public Path folderOf(String bucket) {
    return home.resolve("buckets").resolve(bucket);
  }

  /** The options that reach this server, to stand inside the braces of a YAML mapping. */
  public String options() {
    return "region: %s, endpoint: \"%s\", access_key: %s, secret_key: %s"
        .formatted(REGION, endpoint(), ACCESS_KEY, SECRET_KEY);
  }

  /** A client that is not Pannier's, for the caller to close. */
  public S3Client client() {
    return S3Client.builder()
        .endpointOverride(URI.create(endpoint()))
        .region(Region.of(REGION))
        .credentialsProvider(
            StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
        .forcePathStyle(true)
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .build();
  }
}
