package dev.pannier.cli;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** A command under `pannier`. It returns its exit code. */
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand private @Nullable Pannier pannier;

  final Pannier pannier() {
    return requireNonNull(pannier);
  }
}
