package dev.pannier.cli;

import static java.util.stream.Collectors.joining;

import dev.pannier.app.Engine;
import dev.pannier.config.Project;
import dev.pannier.config.RequiredVariables;
import dev.pannier.config.Route;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.error.Plural;
import dev.pannier.error.Secrets;
import dev.pannier.load.Preview;
import dev.pannier.record.RawRecord;
import dev.pannier.shape.FieldCatalog;
import dev.pannier.shape.Shaper;
import dev.pannier.source.Source;
import dev.pannier.values.Names;
import java.io.PrintWriter;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "preview",
    description = "Shows a route's first records and the columns they would become.",
    footer = "  pannier preview invoices")
final class PreviewCommand extends Subcommand {
  private static final int RECORDS_READ = 100;
  private static final int RECORDS_SHOWN = 3;
  private static final int WIDEST_VALUE = 32;

  @Parameters(paramLabel = "ROUTE", description = "The route.")
  private String name = "";

  @Override
  public Integer call() {
    Project project = project();
    Route route = project.selectOne(name);
    try (Engine engine =
        engine(new RequiredVariables(project).warehouse().samples(List.of(route)))) {
      Source.Sample sample = engine.source(route).sample(RECORDS_READ).redactedFor(route);
      List<RawRecord> records = sample.records();
      PrintWriter out = out();
      if (records.isEmpty()) {
        out.println("The source has no records now.");
        return ExitCode.DONE;
      }
      out.println("The first records:");
      for (RawRecord record : records.subList(0, Math.min(RECORDS_SHOWN, records.size()))) {
        out.println("  " + TextTable.excerpt(record.toObject().toString(), 400));
      }
      for (Target target : route.targets()) {
        out.printf(
            "%n%s (%s), typed from %s:%n",
            target.name(), target.strategy().written(), Plural.count(records.size(), "record"));
        columns(out, Preview.of(project, target, records, sample.spelling()), target.config());
      }
      NamedFields.missingFrom(sample, route).forEach(problem -> out.printf("%n%s%n", problem));
      return ExitCode.DONE;
    }
  }

  private static void columns(PrintWriter out, Preview preview, TargetConfig config) {
    TextTable table = new TextTable(out, List.of("column", "type", "first values"));
    for (int slot = 0; slot < preview.slots().size(); slot++) {
      int position = slot;
      FieldCatalog.Slot column = preview.slots().get(slot);
      if (column.loaded()) {
        String values =
            preview.rows().stream()
                .map(Shaper.Shaped::values)
                .filter(row -> position < row.length)
                .flatMap(row -> Stream.ofNullable(Shaper.readable(row[position])))
                .limit(RECORDS_SHOWN)
                .map(value -> TextTable.excerpt(value.toString(), WIDEST_VALUE))
                .collect(joining(" | "));
        table.add(column.name(), column.type().stored(), values);
      }
    }
    config
        .derive()
        .forEach((name, sql) -> table.add(Names.column(name), "derived", Secrets.hide(sql)));
    config
        .lookups()
        .forEach(
            (name, to) -> table.add(Names.column(name), "bigint", "looked up in " + to.target()));
    Stream.ofNullable(config.surrogateKey())
        .forEach(column -> table.add(Names.column(column), "bigint", "the surrogate key"));
    table.print();
    preview.rows().stream()
        .flatMap(row -> Stream.ofNullable(row.problem()))
        .findFirst()
        .ifPresent(
            why -> out.println("One would be a dead letter: " + TextTable.excerpt(why, 400)));
    for (String field : preview.unmatched()) {
      out.println("None of these records has the field '" + field + "'.");
    }
  }
}
