package dev.pannier.cli;

import static java.util.Objects.requireNonNull;

import dev.pannier.app.Engine;
import dev.pannier.camel.CamelRuntime;
import dev.pannier.config.Project;
import dev.pannier.config.RequiredVariables;
import dev.pannier.config.UnsetVariable;
import dev.pannier.error.UsageFailure;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** A command under `pannier`. It returns its exit code. */
@Command(footerHeading = "%nExample:%n")
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand private @Nullable Pannier pannier;

  final Pannier pannier() {
    return requireNonNull(pannier);
  }

  final PrintWriter out() {
    return pannier().out();
  }

  /** The project, of which a command may use only what its {@link RequiredVariables} name. */
  final Project project() {
    return Project.readPartly(projectFolder(), pannier().environment());
  }

  final Path projectFolder() {
    Path folder = pannier().folder();
    if (!Project.isAt(folder)) {
      throw new UsageFailure(
          folder
              + " is not a Pannier project: it has no routes folder. Name one with -C DIR, or start"
              + " one with pannier add or pannier init.");
    }
    return folder;
  }

  final Engine engine(RequiredVariables required) {
    return engine(required, new CamelRuntime(CamelRuntime.classesOf(projectFolder())));
  }

  final Engine engine(RequiredVariables required, CamelRuntime camel) {
    Project project = required.require();
    try {
      return new Engine(project, pannier().terminal(), Engine.STUCK_AFTER, camel);
    } catch (UsageFailure e) {
      throw UnsetVariable.explain(e, project.unset());
    }
  }
}
