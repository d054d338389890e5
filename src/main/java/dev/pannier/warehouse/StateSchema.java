package dev.pannier.warehouse;

/** Pannier's own tables, which a warehouse brings up to date before it gives out a session. */
public interface StateSchema {
  boolean isOutdated(Session session);

  /** Run this while no other process can. */
  void migrate(Session session);
}
