package dev.pannier.load;

import dev.pannier.state.HeldVersions;
import dev.pannier.state.UnresolvedRows;
import dev.pannier.values.Durations;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Duration;
import java.time.Instant;

/** Settles which staged versions are held, brings the queue up to date, and leaves the rest. */
final class QueueUpdate {
  private final LoadPlan plan;
  private final LoggedStatements statements;
  private final String changes;
  private final Instant now;
  private final HeldVersions held;

  QueueUpdate(LoadPlan plan, LoggedStatements statements, String changes, Instant now) {
    this.plan = plan;
    this.statements = statements;
    this.changes = changes;
    this.now = now;
    this.held = new HeldVersions(statements.session(), plan.target().name());
  }

  /** Returns how many dead letters are new. */
  long settle(boolean anyVerdict) {
    Session session = statements.session();
    if (!plan.before().route().equals(plan.route().name())) {
      held.clear();
    }
    if (plan.refill()) {
      // These are about loaded rows, which a refill judges afresh.
      UnresolvedRows.clear(session, plan.target());
      statements.run(
          "keep dead letters out",
          "delete from %s where _seq in %s",
          changes,
          held.keptOut(plan.deadLetters()));
    }
    if (!anyVerdict && !held.anyQueued()) {
      return 0;
    }
    judge();
    long newlyDead =
        session.number(
            "select count(*) from pannier_verdicts where state = 'dead' and not superseded and"
                + " coalesce(held_state, '') <> 'dead'");
    held.update(plan.route(), changes, "pannier_verdicts", now, statements.report());
    statements.run(
        "set held records aside",
        "delete from %s where _seq in (select seq from pannier_verdicts)",
        changes);
    return newlyDead;
  }

  /** A record is held whole, and dead outranks waiting, as it sorts before it. */
  private void judge() {
    Duration maxWait = plan.target().config().maxWait();
    // A rebuild meets versions again that gave up waiting long ago; their clock does not restart.
    String since =
        plan.refill()
            ? "coalesce(h.held_at, case when v._seq <= "
                + plan.before().lastSeq()
                + " then p._collected_at end)"
            : "h.held_at";
    statements.create(
        "judge",
        "pannier_verdicts",
        """
        select seq, record_key, older, held_state, false as superseded,
          case when expired then 'dead' else split_part(verdict, ':', 1) end as state,
          substr(verdict, strpos(verdict, ':') + 1) || case when expired then %s else '' end as reason
        from (
          select v._seq as seq, v._key as record_key, v.older, v.verdict, h.state as held_state,
            v.verdict like 'waiting:%%' and %s <= %s as expired
          from (select _seq, _key, _change = 'older' as older, min(_verdict) as verdict from %s where _verdict is not null group by 1, 2, 3) v
          left join %s h on h.seq = v._seq%s) judged\
        """
            .formatted(
                Sql.literal(
                    ", and max_wait ("
                        + Durations.format(maxWait)
                        + ") has passed. Once it is mended, run pannier queue retry"),
                since,
                Sql.literal(now.minus(maxWait)),
                changes,
                held.all(),
                plan.refill()
                    ? "\n  join " + Sql.quote(plan.route().psa()) + " p on p._seq = v._seq"
                    : ""));
    boolean inOrder = plan.target().strategy().keepsEveryVersion();
    statements.run(
        "supersede",
        """
        update pannier_verdicts as v set superseded = true
        where %s and exists (select 1 from %s c where c._key = v.record_key and c._seq > v.seq and c._change <> 'older')\
        """,
        inOrder ? "state = 'dead'" : "true",
        changes);
    if (inOrder) {
      statements.run(
          "wait in order",
          """
          insert into pannier_verdicts
          select distinct c._seq, c._key, false, cast(null as text), false, 'waiting', 'an earlier version of this record is waiting'
          from %s c join (select record_key, min(seq) as seq from pannier_verdicts where state = 'waiting' and not superseded and not older group by 1) w
            on w.record_key = c._key and w.seq < c._seq
          where c._change <> 'older' and not exists (select 1 from pannier_verdicts v where v.seq = c._seq)\
          """,
          changes);
    }
  }
}
