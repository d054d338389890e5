package dev.pannier.cli;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The commands under `pannier`. */
final class Subcommands {
  /** In the order of the help. */
  private static final List<Class<?>> ALL =
      List.of(
          DemoCommand.class,
          AddCommand.class,
          InitCommand.class,
          CheckCommand.class,
          PreviewCommand.class,
          RunCommands.Run.class,
          RunCommands.Collect.class,
          RunCommands.Load.class,
          PublishCommand.class,
          RunCommands.Rebuild.class,
          UndoCommand.class,
          QueueCommand.class,
          EraseCommand.class,
          StatusCommand.class,
          ExplainCommand.class,
          SqlCommand.class,
          RekeyCommand.class,
          RenameCommand.class,
          RetireCommand.class,
          CopyCommand.class,
          PruneCommand.class,
          ServeCommand.class,
          CompletionCommand.class,
          HelpCommand.class);

  /** Those that describe the others. */
  private static final Set<Class<?>> NEED_ALL = Set.of(CompletionCommand.class, HelpCommand.class);

  private Subcommands() {}

  /**
   * Adds the commands that these arguments may need. Reading the options of them all slows every
   * start, so a command that comes first, or straight after `-C DIR`, is added alone.
   */
  static void addTo(CommandLine root, List<String> arguments) {
    List<Class<?>> named =
        arguments.stream()
            .skip(arguments.indexOf("-C") == 0 ? 2 : 0)
            .limit(1)
            .flatMap(name -> ALL.stream().filter(command -> nameOf(command).equals(name)))
            .filter(command -> !NEED_ALL.contains(command))
            .toList();
    for (Class<?> command : named.isEmpty() ? ALL : named) {
      // A query may begin with a comment, which looks like an option.
      root.addSubcommand(
          new CommandLine(command)
              .setUnmatchedOptionsArePositionalParams(command.equals(SqlCommand.class)));
    }
  }

  private static String nameOf(Class<?> command) {
    return requireNonNull(command.getAnnotation(Command.class)).name();
  }
}
