package dev.pannier.camel;

import static java.util.Objects.requireNonNull;

import dev.pannier.source.file.FolderRun;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.component.file.FileConsumer;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileConfiguration;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.GenericFileOperations;
import org.apache.camel.component.file.strategy.GenericFileProcessStrategySupport;
import org.jspecify.annotations.Nullable;

/** Camel's `file:` endpoint for a drop folder. Its consumer polls only when a run asks. */
final class FolderEndpoint extends FileEndpoint {
  private FolderEndpoint(CamelContext camel, String uri) {
    super(uri, camel.getComponent("file"));
  }

  /** Built by hand, so that no part of the folder's name is read as an option or a placeholder. */
  static FolderEndpoint of(CamelContext camel, String uri, Path folder) {
    FolderEndpoint endpoint = new FolderEndpoint(camel, uri);
    endpoint.setConfiguration(new GenericFileConfiguration());
    endpoint.setFile(folder.toFile());
    endpoint.setAutoCreate(false);
    endpoint.setIncludeHiddenDirs(true);
    // Only the holder of the route's lock may take files.
    endpoint.setStartScheduler(false);
    // Otherwise a poll from inside another route would only queue its files, and return.
    endpoint.setSynchronous(true);
    return endpoint;
  }

  @Override
  protected FileConsumer newFileConsumer(Processor route, GenericFileOperations<File> operations) {
    return new RunConsumer(this, route, operations);
  }

  /** Lists the folder, and delivers the files that a {@link FolderRun} picks. */
  static final class RunConsumer extends FileConsumer {
    private @Nullable FolderRun run;

    private RunConsumer(
        FileEndpoint endpoint, Processor route, GenericFileOperations<File> operations) {
      super(endpoint, route, operations, new ArchiveStrategy<>());
    }

    /** Throws what ends the run, which Camel's scheduled poll would only log. */
    void pollFor(FolderRun current) {
      run = current;
      try {
        poll();
      } catch (Exception e) {
        throw RuntimeCamelException.wrapRuntimeException(e);
      } finally {
        run = null;
      }
    }

    /** Camel's own filter would pass over links and garbled names, which must fail by name. */
    @Override
    protected boolean isValidFile(
        @Nullable Exchange dynamic,
        Supplier<GenericFile<File>> file,
        String name,
        String absolutePath,
        Supplier<String> relativePath,
        boolean isDirectory,
        File[] siblings) {
      return currentRun().accepts(name);
    }

    /** A sorter would not do: whether a file is taken depends on those that sort before it. */
    @Override
    protected boolean pollDirectory(
        @Nullable Exchange dynamic, String directory, List<GenericFile<File>> batch, int depth) {
      List<GenericFile<File>> listed = new ArrayList<>();
      // The directory that Camel passes has slashes for any backslashes in its name.
      super.pollDirectory(dynamic, getEndpoint().getFile().getPath(), listed, depth);
      currentRun()
          .beginBatch(listed.stream().map(file -> file.getFile().getName()).toList())
          .forEach(file -> batch.add(asGenericFile(directory, file.toFile(), null, false)));
      return true;
    }

    @Override
    public boolean isBatchAllowed() {
      return super.isBatchAllowed() && !currentRun().isHeldBack();
    }

    @Override
    protected boolean processExchange(Exchange exchange) {
      int index = requireNonNull(exchange.getProperty(Exchange.BATCH_INDEX, Integer.class));
      currentRun()
          .deliver(
              index,
              attempt -> {
                TemplatedRoutes.begin(exchange, attempt);
                super.processExchange(exchange);
              });
      return true;
    }

    private FolderRun currentRun() {
      return requireNonNull(run);
    }
  }

  /** Archives a file once its exchange is done. Camel's own `move` would overwrite a namesake. */
  private static final class ArchiveStrategy<T> extends GenericFileProcessStrategySupport<T> {
    /**
     * Camel also calls this after the dead letter route, when the attempt has nothing to archive.
     */
    @Override
    public void commit(
        GenericFileOperations<T> operations,
        GenericFileEndpoint<T> endpoint,
        Exchange exchange,
        GenericFile<T> file)
        throws Exception {
      FolderRoutes.attempt(exchange).archive();
      super.commit(operations, endpoint, exchange, file);
    }
  }
}
