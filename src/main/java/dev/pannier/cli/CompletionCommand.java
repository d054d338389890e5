package dev.pannier.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints a completion script for bash and zsh.",
    footer = "  source <(pannier completion)")
final class CompletionCommand extends Subcommand {
  @Spec private @Nullable CommandSpec spec;

  @Override
  public Integer call() {
    out().println(AutoComplete.bash("pannier", requireNonNull(spec).root().commandLine()));
    return ExitCode.DONE;
  }
}
