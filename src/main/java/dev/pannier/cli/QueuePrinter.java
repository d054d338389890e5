package dev.pannier.cli;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.app.AwaitedValues;
import dev.pannier.app.QueueActions;
import dev.pannier.config.Project;
import dev.pannier.error.Plural;
import dev.pannier.state.QueueCauses;
import dev.pannier.state.QueueEntries;
import dev.pannier.state.QueueStore;
import dev.pannier.warehouse.Session;
import java.io.PrintWriter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** Prints the queue by cause, each with its first entries. */
record QueuePrinter(Session session, Project project, PrintWriter out) {
  private static final int CAUSES_WITH_ENTRIES = 50;
  private static final int ENTRIES_OF_EACH = 5;
  private static final int ENTRIES_ASKED_FOR = 200;

  /** Only a record's beginning is printed, but the values that it waits for may come later. */
  private static final int LONGEST_RECORD = 100_000;

  void print(QueueStore.Selection selection) {
    List<QueueCauses.Cause> causes = new QueueCauses(session).of(selection);
    if (causes.isEmpty()) {
      out.println("Nothing is held.");
    }
    boolean narrowed = selection.cause() != null || !selection.ids().isEmpty();
    int shown = narrowed ? ENTRIES_ASKED_FOR : ENTRIES_OF_EACH;
    AwaitedValues awaited = new AwaitedValues(session, project);
    for (QueueCauses.Cause cause : causes.stream().limit(CAUSES_WITH_ENTRIES).toList()) {
      print(cause);
      for (QueueEntries.Entry entry :
          new QueueEntries(session).page(selection, cause, 0, shown, LONGEST_RECORD)) {
        print(cause, entry, awaited.of(entry));
      }
      if (cause.count() > shown) {
        out.printf(
            Locale.ROOT,
            "  … and %,d more. pannier queue list --cause %s --json lists all.%n",
            cause.count() - shown,
            cause.id());
      }
      out.println();
    }
    causes.stream().skip(CAUSES_WITH_ENTRIES).forEach(this::print);
  }

  private void print(QueueCauses.Cause cause) {
    out.printf(
        Locale.ROOT,
        "%,d %s in %s%s (cause %s)%n",
        cause.count(),
        cause.state().written(),
        cause.route(),
        cause.target() == null ? "" : " → " + cause.target(),
        cause.id());
    out.println("  " + (cause.varies() ? "such as: " : "") + TextTable.excerpt(cause.text(), 1000));
    QueueActions.obstacleToRetry(project, cause).ifPresent(advice -> out.println("  " + advice));
  }

  private void print(QueueCauses.Cause cause, QueueEntries.Entry entry, List<String> awaited) {
    QueueStore.Held held = entry.held();
    String origin =
        (entry.key() == null ? "" : "key " + entry.key() + ", ")
            + (entry.file() == null ? "" : entry.file() + ", ");
    out.printf(
        Locale.ROOT,
        "  id %d: %srun %d at %s, %s%n",
        held.id(),
        TextTable.excerpt(origin, 500),
        entry.runId(),
        entry
            .heldAt()
            .truncatedTo(ChronoUnit.SECONDS)
            .atZone(project.settings().timezone())
            .toOffsetDateTime(),
        Plural.count(held.attempts(), "attempt"));
    if (!held.reason().equals(cause.text())) {
      out.println("      " + TextTable.excerpt(entry.reasonBeside(cause.text()), 1000));
    }
    if (!awaited.isEmpty()) {
      out.println("      waits for " + TextTable.excerpt(String.join(", ", awaited), 1000));
    }
    out.println(
        "      " + TextTable.excerpt(requireNonNullElse(held.record(), "(a deletion)"), 200));
  }
}
