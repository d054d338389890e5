package dev.pannier.camel;

import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import dev.pannier.io.Threads;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.main.Main;
import org.apache.camel.main.SimpleMainShutdownStrategy;
import org.jspecify.annotations.Nullable;

/** Camel Main, started when it is first needed, with the project's `lib/*.jar` in reach. */
public final class CamelRuntime implements AutoCloseable {
  private final ClassLoader classes;
  private @Nullable Main main;
  private boolean closed;

  public CamelRuntime(ClassLoader classes) {
    this.classes = classes;
  }

  /** One that starts on another thread, for a command that has other things to do first. */
  public static CamelRuntime starting(Path projectFolder) {
    CamelRuntime camel = new CamelRuntime(classesOf(projectFolder));
    // Whoever needs the context tries again after a failure, and reports it.
    var unused =
        CompletableFuture.runAsync(
            camel::context, work -> Threads.startDaemon("camel-start", work));
    return camel;
  }

  public static ClassLoader classesOf(Path projectFolder) {
    Path folder = projectFolder.resolve("lib");
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      List<URL> jars = new ArrayList<>();
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
        jars.add(jar.toUri().toURL());
      }
      return new URLClassLoader(jars.toArray(URL[]::new), CamelRuntime.class.getClassLoader());
    } catch (IOException e) {
      throw new UsageFailure("cannot list " + folder + ": " + e);
    }
  }

  /** Also lets the calling thread, and those it starts, find drivers and components in `lib`. */
  public synchronized CamelContext context() {
    if (closed) {
      throw new Failure("the configuration that this began under has been replaced");
    }
    Thread.currentThread().setContextClassLoader(classes);
    if (main == null) {
      Main starting = new Main();
      // Pannier's own files are the only configuration.
      starting.setDefaultPropertyPlaceholderLocation("false");
      starting
          .configure()
          .withName("pannier")
          .withAutoConfigurationEnvironmentVariablesEnabled(false)
          .withAutoConfigurationSystemPropertiesEnabled(false)
          .withRoutesCollectorEnabled(false)
          .withBasePackageScanEnabled(false)
          .withJmxEnabled(false)
          .withStreamCachingEnabled(false)
          .withShutdownTimeout(10);
      // Camel's own strategy stops it on SIGTERM beneath a run, which would then blame its source.
      starting.setShutdownStrategy(new SimpleMainShutdownStrategy());
      starting.init();
      CamelContext context = starting.getCamelContext();
      context.setApplicationContextClassLoader(classes);
      context.getCamelContextExtension().addInterceptStrategy(new ErrorsAsFailures());
      starting.start();
      main = starting;
    }
    return main.getCamelContext();
  }

  public ClassLoader classes() {
    return classes;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (main != null) {
      main.stop();
      main = null;
    }
  }
}
