package dev.pannier.source.file;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.apache.camel.CamelExchangeException;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.file.FileComponent;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileConfiguration;
import org.apache.camel.support.ScheduledPollConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The Camel routes of one drop folder. They poll when asked, on the caller's thread, since only the
 * holder of the route's lock may take its files.
 */
final class FolderRoutes extends RouteBuilder {
  private final String id;
  private final Path folder;
  private volatile @Nullable FolderRun drain;

  FolderRoutes(String id, Path folder) {
    this.id = id;
    this.folder = folder;
  }

  @Override
  @SuppressWarnings("unchecked") // The splitter's elements are those that the drain returned.
  public void configure() {
    from(endpoint())
        .routeId(id)
        .streamCache("false")
        .errorHandler(deadLetterChannel("direct:" + id + "-failed").logExhausted(false))
        .filter(exchange -> drain().goesOn())
        .to("direct:" + id + "-collect")
        .process(exchange -> drain().archive());

    from("direct:" + id + "-collect")
        .routeId(id + "-collect")
        .streamCache("false")
        .errorHandler(noErrorHandler())
        .process(exchange -> exchange.getMessage().setBody(drain().open(name(exchange))))
        .split(body())
        .streaming()
        .stopOnException()
        .process(exchange -> drain().add(exchange.getMessage().getMandatoryBody(List.class)))
        .end()
        .process(exchange -> drain().commit());

    from("direct:" + id + "-failed")
        .routeId(id + "-failed")
        .streamCache("false")
        .process(exchange -> drain().fail(name(exchange), cause(exchange)));
  }

  /** Polls the folder once, and returns when the files that the drain asks for are dealt with. */
  void poll(FolderRun current) {
    drain = current;
    try {
      ((ScheduledPollConsumer) requireNonNull(getContext().getRoute(id)).getConsumer()).run();
    } finally {
      current.closeDelivery();
      drain = null;
    }
  }

  /**
   * Built by hand, so that no part of the folder's name is read as an option or a placeholder.
   * Camel's own moving is off, as it overwrites an archived file of the same name.
   */
  private FileEndpoint endpoint() {
    FileEndpoint endpoint = new FileEndpoint("file:" + id, getContext().getComponent("file"));
    endpoint.setConfiguration(new GenericFileConfiguration());
    endpoint.setFile(folder.toFile());
    endpoint.setAutoCreate(false);
    endpoint.setStartScheduler(false);
    // Otherwise a poll from inside another route would only queue its files, and return.
    endpoint.setSynchronous(true);
    endpoint.setNoop(true);
    endpoint.setIdempotent(false);
    endpoint.setReadLock("none");
    endpoint.setReadLockMarkerFile(false);
    endpoint.setFilter(file -> rank(file) >= 0);
    endpoint.setSorter(Comparator.comparingInt(this::rank));
    return endpoint;
  }

  private int rank(GenericFile<File> file) {
    return drain().rank(file.getFile().getName());
  }

  private FolderRun drain() {
    return requireNonNull(drain);
  }

  private static String name(Exchange exchange) {
    GenericFile<?> file = exchange.getProperty(FileComponent.FILE_EXCHANGE_FILE, GenericFile.class);
    return ((File) requireNonNull(file).getFile()).getName();
  }

  /** The splitter wraps what a batch threw. */
  private static Throwable cause(Exchange exchange) {
    Throwable caught =
        requireNonNull(exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
    return caught instanceof CamelExchangeException && caught.getCause() != null
        ? caught.getCause()
        : caught;
  }
}
