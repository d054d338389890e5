package dev.pannier.state;

import dev.pannier.record.TableName;
import dev.pannier.warehouse.Session;

/** What a copy needs to know of the warehouse that it reads, and of the one that it fills. */
public record CopyStore(Session session) {
  /** Belongs to no route. Its value is the last run that was copied. */
  private static final Mark UNFINISHED = new Mark("unfinished copy");

  private MarkStore marks() {
    return new MarkStore(session, "");
  }

  /** The bytes of the largest record that any route has stored or queued. */
  public long largestRecord() {
    return session.number(
        "select greatest((select max(largest_record) from pannier.extracts), (select"
            + " max(length(cast(record as text))) from pannier.held))");
  }

  /** Whether any route has run here. It can be asked of any format, and where there is none. */
  public boolean hasBeenUsed() {
    return session.tables().contains(new TableName("pannier", "runs"))
        && session.exists("select 1 from pannier.runs union all select 1 from pannier.routes");
  }

  /** Whether all that is here came from a copy that was cut short, and nothing has run since. */
  public boolean holdsUnfinishedCopy() {
    return lastRun().equals(marks().get(UNFINISHED));
  }

  public void markUnfinished() {
    marks().put(UNFINISHED, lastRun());
  }

  public void markFinished() {
    marks().remove(UNFINISHED);
  }

  private String lastRun() {
    return String.valueOf(session.number("select max(run_id) from pannier.runs"));
  }
}
