package dev.pannier.cli;

import dev.pannier.serve.Service;
import dev.pannier.web.WebServer;
import picocli.CommandLine.Command;

@Command(
    name = "serve",
    description = "Runs schedules, watches folders, listens to streams, and serves the web page.",
    footer = "  pannier serve      until SIGTERM or Ctrl-C; the page is at http://127.0.0.1:8470")
final class ServeCommand extends Subcommand {
  @Override
  public Integer call() throws InterruptedException, ReflectiveOperationException {
    // Until the signals are taken over, they end at once a process that waits for the warehouse.
    Service service = new Service(projectFolder(), pannier().environment());
    try (StopSignal stop = new StopSignal()) {
      try (WebServer web = new WebServer(service)) {
        service.start();
        web.start();
        stop.await();
      } finally {
        service.stop();
      }
    }
    return ExitCode.DONE;
  }
}
