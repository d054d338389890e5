package dev.pannier.warehouse;

/** Pannier's own tables, which a warehouse brings up to date before it gives out a session. */
public interface StateSchema {
  /** Leaves a warehouse as it is. */
  StateSchema NONE =
      new StateSchema() {
        @Override
        public boolean isOutdated(Session session) {
          return false;
        }

        @Override
        public void migrate(Session session) {}
      };

  boolean isOutdated(Session session);

  /** Run this while no other process can. */
  void migrate(Session session);
}
