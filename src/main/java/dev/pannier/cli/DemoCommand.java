package dev.pannier.cli;

import dev.pannier.demo.Demo;
import dev.pannier.status.RunResult;
import dev.pannier.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description = "Runs an example project over a few simulated days, in a scratch folder.",
    footer = "  pannier demo")
final class DemoCommand extends Subcommand implements Demo.Audience {
  @Override
  public Integer call() throws IOException {
    pannier().terminal().quieten();
    new Demo(Files.createTempDirectory("pannier-demo-"), this).play(pannier().terminal());
    return ExitCode.DONE;
  }

  @Override
  public void tell(String text) {
    out().printf("%s%n%n", text).flush();
  }

  @Override
  public void show(List<RunResult> results) {
    RunPrinter.print(out(), results, false);
    out().println();
  }

  @Override
  public void query(Warehouse warehouse, String sql) {
    SqlCommand.run(warehouse, sql, QueryPrinter.Format.TABLE, out());
    out().println();
  }
}
