package dev.pannier.state;

import dev.pannier.config.bind.YamlFile;
import dev.pannier.error.UsageFailure;
import dev.pannier.values.Written;
import dev.pannier.warehouse.Session;
import java.util.List;
import java.util.Optional;

/**
 * The names that routes and targets had before, as marks. They keep a process with the old files
 * from starting a route or a table afresh under an old name.
 */
public record RenameStore(Session session) {
  private static final String PREFIX = "renamed ";

  public enum Kind implements Written {
    ROUTE,
    TARGET
  }

  /**
   * A rename that the warehouse has taken.
   *
   * @param finished whether the project's files have taken it too
   * @param files the digests of the files that had the old name
   */
  public record Renamed(Kind kind, String from, String to, boolean finished, List<String> files) {
    public static String command(Kind kind, String from, String to) {
      return "rename " + (kind == Kind.TARGET ? "--target " : "") + from + " " + to;
    }

    public String command() {
      return command(kind, from, to);
    }

    public UsageFailure unfinished() {
      return new UsageFailure(
          "the %s %s is being renamed, or that was cut short. To finish it, run pannier %s."
              .formatted(kind.written(), from, command()));
    }
  }

  public List<Renamed> list() {
    return session.list(
        "select value from pannier.marks where starts_with(name, ?)",
        row -> StoredJson.read(row.text(1), Renamed.class),
        PREFIX);
  }

  public Optional<Renamed> find(Kind kind, String from) {
    return list().stream()
        .filter(renamed -> renamed.kind == kind && renamed.from.equals(from))
        .findFirst();
  }

  /** Keeps it with the marks of the route that has the new name. Call it in a transaction. */
  public void put(String route, Renamed renamed) {
    String prefix = PREFIX + renamed.kind.written() + " ";
    session.execute(
        "delete from pannier.marks where name in (?, ?)",
        prefix + renamed.from,
        prefix + renamed.to);
    new MarkStore(session, route).add(new Mark(prefix + renamed.from), StoredJson.write(renamed));
  }

  /**
   * Fails if a file uses a name because it is from before a rename. A newer file may use it anew.
   */
  public void refuseFormerName(Kind kind, String name, YamlFile file) {
    Renamed renamed = find(kind, name).orElse(null);
    if (renamed != null && !renamed.finished) {
      throw renamed.unfinished();
    }
    if (renamed != null && (renamed.files.contains(file.digest()) || file.hasChanged())) {
      throw new UsageFailure(
          "the %s %s has been renamed %s, and %s is from before that. Bring the project's files up to date, as pannier %s does, and run again."
              .formatted(kind.written(), name, renamed.to, file.name(), renamed.command()));
    }
  }
}
