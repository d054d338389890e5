package dev.pannier.load;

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
  private final String ofTarget;

  QueueUpdate(LoadPlan plan, LoggedStatements statements, String changes, Instant now) {
    this.plan = plan;
    this.statements = statements;
    this.changes = changes;
    this.now = now;
    this.ofTarget = "h.target = " + Sql.literal(plan.target().name());
  }

  /** Returns how many dead letters are new. */
  long settle(boolean anyVerdict) {
    Session session = statements.session();
    if (!plan.before().route().equals(plan.route().name())) {
      session.execute("delete from pannier.held h where " + ofTarget);
    }
    if (plan.refill()) {
      // These are about loaded rows, which a refill judges afresh.
      session.execute("delete from pannier.held h where " + ofTarget + " and seq is null");
      statements.run(
          "keep dead letters out",
          "delete from %s where _seq in (select seq from pannier.held h where %s and %s)",
          changes,
          ofTarget,
          plan.keptOut());
    }
    if (!anyVerdict
        && session.number(
                "select count(*) from pannier.held h where " + ofTarget + " and state <> 'dropped'")
            == 0) {
      return 0;
    }
    judge();
    long newlyDead =
        session.number(
            "select count(*) from pannier_verdicts where state = 'dead' and not superseded and"
                + " coalesce(held_state, '') <> 'dead'");
    updateQueue();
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
          left join pannier.held h on h.seq = v._seq and %s%s) judged\
        """
            .formatted(
                Sql.literal(
                    ", and max_wait ("
                        + Durations.format(maxWait)
                        + ") has passed. Once it is mended, run pannier queue retry"),
                since,
                Sql.literal(now.minus(maxWait)),
                changes,
                ofTarget,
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

  private void updateQueue() {
    String stillHeld =
        "exists (select 1 from pannier_verdicts v where v.seq = h.seq and not v.superseded)";
    statements.run(
        "release",
        """
        delete from pannier.held h where %s and state <> 'dropped' and not %s
          and exists (select 1 from %s c where c._key = h.record_key and (c._seq = h.seq or (c._seq > h.seq and c._change <> 'older')))\
        """,
        ofTarget,
        stillHeld,
        changes);
    statements.run(
        "hold again",
        """
        update pannier.held as h set state = v.state, reason = v.reason, attempts = attempts + 1
        from pannier_verdicts v where %s and h.state <> 'dropped' and v.seq = h.seq\
        """,
        ofTarget);
    statements.run(
        "hold",
        """
        insert into pannier.held (id, route, target, state, reason, attempts, record, seq, record_key, held_at, run_id)
        select nextval('pannier.queue_ids'), %s, %s, state, reason, 1, _record, seq, record_key, %s, %d from (
          select v.*, p._record from pannier_verdicts v join %s p on p._seq = v.seq
          where not superseded and not exists (select 1 from pannier.held h where %s and h.seq = v.seq)
          order by seq) fresh\
        """,
        Sql.literal(plan.route().name()),
        Sql.literal(plan.target().name()),
        Sql.literal(now),
        statements.report().runId(),
        Sql.quote(plan.route().psa()),
        ofTarget);
  }
}
