package dev.pannier.load.stage;

/** Why a staged row does not load. Each verdict has a column, which is null or holds the reason. */
public enum Verdict {
  DEAD("_dead_reason"),
  /** Only a rule gives it, so only the rows that have been through the rules have its column. */
  WAITING("_waiting_reason");

  private final String column;

  Verdict(String column) {
    this.column = column;
  }

  public String column() {
    return column;
  }
}
