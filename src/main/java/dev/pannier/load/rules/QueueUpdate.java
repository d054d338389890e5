package dev.pannier.load.rules;

import dev.pannier.load.plan.LoadContext;
import dev.pannier.load.plan.LoadPlan;
import dev.pannier.load.stage.Verdict;
import dev.pannier.state.HeldVersions;
import dev.pannier.state.QueueState;
import dev.pannier.state.UnresolvedRows;
import dev.pannier.values.Durations;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.Duration;
import java.time.Instant;

/** Settles which staged versions are held, brings the queue up to date, and leaves the rest. */
public record QueueUpdate(LoadContext load, String changes, Instant now) {
  private static final String DEAD = QueueState.DEAD.literal();
  private static final String WAITING = QueueState.WAITING.literal();

  /** Returns how many dead letters are new. */
  public long settle(RuleEvaluation rules) {
    LoadPlan plan = load.plan();
    Session session = load.session();
    HeldVersions held = new HeldVersions(session, plan.target().name());
    if (!plan.before().route().equals(plan.route().name())) {
      held.clear();
    }
    if (plan.refill()) {
      // These are about loaded rows, which a refill judges afresh.
      UnresolvedRows.clear(session, plan.target());
      String keptOut = held.keptOut(plan.deadLetters());
      load.run("keep dead letters out", "delete from %s where _seq in %s", changes, keptOut);
    }
    if (!rules.staged().anyProblem() && !rules.hasRules() && !held.anyQueued()) {
      return 0;
    }
    judge(held, rules.hasRules() ? Verdict.WAITING.column() : "cast(null as text)");
    long newlyDead =
        session.number(
            "select count(*) from pannier_verdicts where state = %s and not superseded and held_state is distinct from %1$s"
                .formatted(DEAD));
    held.update(plan.route(), changes, "pannier_verdicts", now, load.report());
    load.run(
        "set held records aside",
        "delete from %s where _seq in (select seq from pannier_verdicts)",
        changes);
    return newlyDead;
  }

  /** A record is held whole, and dead outranks waiting. */
  private void judge(HeldVersions held, String waitingReason) {
    LoadPlan plan = load.plan();
    Duration maxWait = plan.target().config().maxWait();
    // A rebuild meets versions again that gave up waiting long ago; their clock does not restart.
    String since =
        plan.refill()
            ? "coalesce(h.held_at, case when v.seq <= %d then p._collected_at end)"
                .formatted(plan.before().lastSeq())
            : "h.held_at";
    load.create(
        "judge",
        "pannier_verdicts",
        """
        select seq, record_key, older, held_state, false as superseded,
          case when dead is not null or expired then %s else %s end as state,
          coalesce(dead, waiting || case when expired then %s else '' end) as reason
        from (
          select v.*, h.state as held_state, %s <= %s as expired
          from (select _seq as seq, _key as record_key, _change = 'older' as older, min(%s) as dead, min(%s) as waiting
            from %s where %6$s is not null or %7$s is not null group by 1, 2, 3) v
          left join %s h on h.seq = v.seq%s) judged\
        """
            .formatted(
                DEAD,
                WAITING,
                Sql.literal(
                    ", and max_wait ("
                        + Durations.format(maxWait)
                        + ") has passed. Once it is mended, run pannier queue retry"),
                since,
                Sql.literal(now.minus(maxWait)),
                Verdict.DEAD.column(),
                waitingReason,
                changes,
                held.all(),
                plan.refill()
                    ? "\n  join " + Sql.quote(plan.route().psa()) + " p on p._seq = v.seq"
                    : ""));
    boolean inOrder = plan.target().strategy().keepsEveryVersion();
    load.run(
        "supersede",
        """
        update pannier_verdicts as v set superseded = true
        where %s and exists (select 1 from %s c where c._key = v.record_key and c._seq > v.seq and c._change <> 'older')\
        """,
        inOrder ? "state = " + DEAD : "true",
        changes);
    if (inOrder) {
      load.run(
          "wait in order",
          """
          insert into pannier_verdicts
          select distinct c._seq, c._key, false, cast(null as text), false, %s, 'an earlier version of this record is waiting'
          from %s c join (select record_key, min(seq) as seq from pannier_verdicts where state = %1$s and not superseded and not older group by 1) w
            on w.record_key = c._key and w.seq < c._seq
          where c._change <> 'older' and not exists (select 1 from pannier_verdicts v where v.seq = c._seq)\
          """,
          WAITING,
          changes);
    }
  }
}
