package dev.pannier.cli;

import static java.util.stream.Collectors.joining;

import dev.pannier.add.AddRequest;
import dev.pannier.add.AddedRoutes;
import dev.pannier.add.Draft;
import dev.pannier.add.Setting;
import dev.pannier.config.Project;
import dev.pannier.config.UnsetVariable;
import dev.pannier.error.Secrets;
import dev.pannier.error.UsageFailure;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "add",
    description = {
      "Writes a route for a file, a folder or an API, or one for each table of a database.",
      "It overwrites nothing and stores nothing. An empty folder becomes a project."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  pannier add ~/Downloads/customers.csv",
      "  pannier add inbox/stock --extract full --set encoding=windows-1252",
      "  pannier add https://shop.example/api/orders -H \"Authorization: Bearer $TOKEN\"",
      "  pannier add invoices --connection shop --name shop_invoices",
      "  pannier add erp --tables 'sales_*'",
      "  pannier add jdbc:postgresql://localhost/erp --set user=reader"
    })
final class AddCommand extends Subcommand {
  @Parameters(
      paramLabel = "SOURCE",
      description = "A file or folder, a URL, or a database's connection or JDBC URL.")
  private String source = "";

  @Option(names = "--name", paramLabel = "NAME", description = "The route's name, and its table's.")
  private @Nullable String name;

  @Option(
      names = "--extract",
      paramLabel = "full|delta",
      description = "Whether each file holds every record, or only new and changed ones.")
  private AddRequest.@Nullable Extract extract;

  @Option(
      names = "--tables",
      paramLabel = "GLOB",
      arity = "1..*",
      description = "Only these tables or views, as name or schema.name.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--connection",
      paramLabel = "NAME",
      description = "The connection in config/pannier.yaml through which to reach a URL.")
  private @Nullable String connection;

  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      description = "A header for an API's requests. A credential is written as a variable.")
  private List<String> headers = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "An option of the source, such as sheet=Orders or timezone=Europe/Berlin.")
  private Map<String, String> options = new LinkedHashMap<>();

  @Override
  public Integer call() {
    Path folder = pannier().folder();
    boolean existed = Project.isAt(folder);
    Project project = Project.readPartly(folder, pannier().environment());
    AddRequest request =
        new AddRequest(source, name, connection, extract, tables, options, headersByName());
    pannier().terminal().quieten();
    AddedRoutes added = AddedRoutes.write(project, request, pannier().terminal());
    if (!existed) {
      InitCommand.writeIgnoreFile(folder);
    }
    print(added, out());
    return added.drafts().stream().anyMatch(Draft::hasGaps) ? ExitCode.ATTENTION : ExitCode.DONE;
  }

  private Map<String, String> headersByName() {
    Map<String, String> byName = new LinkedHashMap<>();
    for (String header : headers) {
      String[] halves = header.split(":", 2);
      if (halves.length < 2 || !halves[0].matches("[\\w-]+")) {
        throw new UsageFailure("write --header as 'Name: value', in quotes.");
      }
      byName.put(halves[0], halves[1].strip());
    }
    return byName;
  }

  private static void print(AddedRoutes added, PrintWriter out) {
    List<Draft> drafts = added.drafts();
    if (drafts.isEmpty()) {
      out.println("There is no route to add.");
    } else if (drafts.size() == 1) {
      out.printf("Wrote %s:%n%n%s", drafts.get(0).file(), drafts.get(0).text().indent(2));
    } else {
      TextTable table = new TextTable(out, List.of("wrote", "to decide"));
      for (Draft draft : drafts) {
        table.add(
            draft.file(), draft.undecided().stream().map(Setting::key).collect(joining(", ")));
      }
      table.print();
    }
    if (!added.notes().isEmpty()) {
      out.println();
      added.notes().forEach(note -> out.println(Secrets.hide(note)));
    }
    if (!drafts.isEmpty()) {
      printNextSteps(added, out);
    }
  }

  private static void printNextSteps(AddedRoutes added, PrintWriter out) {
    out.printf("%nNext:%n");
    added
        .variables()
        .forEach(
            (variable, meaning) ->
                out.printf(
                    "  Set %s to the %s that you gave, in the environment or in .env.%n",
                    variable, meaning));
    added.drafts().stream()
        .filter(Draft::hasGaps)
        .forEach(
            draft ->
                out.printf(
                    "  Replace %s in %s, which cannot run until then.%n",
                    UnsetVariable.GAP, draft.file()));
    if (added.drafts().stream().anyMatch(draft -> !draft.undecided().isEmpty())) {
      out.println("  Read what is marked TO DECIDE.");
    }
    out.println(
        "  pannier run" + (added.drafts().size() == 1 ? " " + added.drafts().get(0).name() : ""));
  }
}
