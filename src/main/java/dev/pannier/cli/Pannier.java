package dev.pannier.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pannier.error.UsageFailure;
import dev.pannier.io.Threads;
import dev.pannier.state.StoredJson;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The `pannier` command. */
@Command(
    name = "pannier",
    description =
        "Keeps warehouse tables complete and current from APIs, drop folders, databases and"
            + " streams.",
    versionProvider = Pannier.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  pannier demo                 watch an example shop load over a few days",
      "  pannier add orders.csv       write a route for a file, a URL or a database",
      "  pannier init shop            write a starter project",
      "  pannier -C shop run          collect and load every route in it",
      "  pannier run --help           a command's own options and examples",
      "",
      "Exit codes: 0 done, 1 a route failed, 2 wrong usage or configuration,",
      "3 done with new dead letters or a missed expectation."
    })
public final class Pannier {
  @Option(
      names = "-C",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The project folder, if not this one.")
  private Path folder = Path.of("");

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Log every step, and show stack traces.")
  private boolean verbose;

  @SuppressWarnings("UnusedVariable") // picocli acts on it
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  private boolean help;

  @SuppressWarnings("UnusedVariable") // picocli acts on it
  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  private boolean version;

  private final Map<String, String> environment;
  private final PrintWriter out;
  private final Terminal terminal;

  private Pannier(Map<String, String> environment, PrintWriter out, Terminal terminal) {
    this.environment = environment;
    this.out = out;
    this.terminal = terminal;
  }

  public static void main(String[] arguments) {
    // Database drivers read and write times through the JVM's zone, and some text by its locale.
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    Locale.setDefault(Locale.ROOT);
    // Otherwise the JDK gives no password to the proxy of an https address. It reads this once, at
    // the first connection that any library opens.
    System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, thrown) -> System.err.print(Terminal.traceOf(thrown)));
    // Nearly every command needs it, and so far the other core has little to do.
    Threads.startDaemon("json-start", StoredJson::prepare);
    PrintWriter out = new PrintWriter(System.out, false, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    System.exit(
        execute(arguments, System.getenv(), out, err, Boolean.getBoolean("pannier.terminal")));
  }

  /**
   * Runs one command, and returns its exit code.
   *
   * @param interactive whether a person is watching, so that progress is worth showing
   */
  public static int execute(
      String[] arguments,
      Map<String, String> environment,
      PrintWriter out,
      PrintWriter err,
      boolean interactive) {
    try (Terminal terminal = new Terminal(err, interactive)) {
      Pannier pannier = new Pannier(environment, out, terminal);
      CommandLine commands = new CommandLine(pannier);
      Subcommands.addTo(commands, List.of(arguments));
      return commands
          .setOut(out)
          .setErr(err)
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .setExecutionStrategy(
              parsed -> {
                terminal.setVerbose(pannier.verbose);
                return new CommandLine.RunLast().execute(parsed);
              })
          .setExecutionExceptionHandler(
              (failure, command, parsed) -> {
                terminal.fatal(failure);
                return failure instanceof UsageFailure ? ExitCode.USAGE : ExitCode.FAILED;
              })
          .execute(arguments);
    } finally {
      out.flush();
    }
  }

  Path folder() {
    return folder.toAbsolutePath().normalize();
  }

  Map<String, String> environment() {
    return environment;
  }

  /** Where results go. Any progress line is cleared first. */
  PrintWriter out() {
    terminal.clearProgress();
    return out;
  }

  Terminal terminal() {
    return terminal;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Pannier.class.getPackage().getImplementationVersion();
      return new String[] {"Pannier " + requireNonNullElse(version, "(not packaged)")};
    }
  }
}
