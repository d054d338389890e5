package dev.pannier.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** picocli's own help command brings a second --help, which clashes with the inherited one. */
@Command(name = "help", description = "Shows a command's options and examples.")
final class HelpCommand implements Runnable {
  @Spec private @Nullable CommandSpec spec;

  @Parameters(paramLabel = "COMMAND", arity = "0..1", description = "The command.")
  private String name = "";

  @Override
  public void run() {
    CommandLine root = requireNonNull(spec).root().commandLine();
    root.getSubcommands().getOrDefault(name, root).usage(root.getOut());
  }
}
