package dev.pannier.load.rules;

import dev.pannier.config.TargetConfig;
import dev.pannier.error.Failure;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.WarehouseFailure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One of a target's rules.
 *
 * @param name what errors and dead letters call it
 */
record Rule(String name, String sql) {
  private static final Pattern UNKNOWN_COLUMN =
      Pattern.compile("column .* (not found|does not exist)");

  /** The SQLSTATE classes of a lost connection, a lack of resources, a lock and a cancellation. */
  private static final Pattern SERVER_TROUBLE = Pattern.compile("08|40|53|55|57|58");

  static Rule derive(String column, String sql) {
    return new Rule("derive: " + column, sql);
  }

  static Rule where(String sql) {
    return new Rule("where: " + sql, sql);
  }

  static Rule check(String sql) {
    return new Rule("check: " + sql, sql);
  }

  static Rule require(String sql) {
    return new Rule("require: " + sql, sql);
  }

  /** A lookup has no SQL of the user's. */
  static Rule lookup(String column) {
    return new Rule("lookups: " + column, "");
  }

  /** The rules that the user wrote as SQL. */
  static List<Rule> written(TargetConfig config) {
    List<Rule> rules = new ArrayList<>();
    config.derive().forEach((column, sql) -> rules.add(derive(column, sql)));
    Stream.ofNullable(config.where()).map(Rule::where).forEach(rules::add);
    config.check().stream().map(Rule::check).forEach(rules::add);
    Stream.ofNullable(config.require()).map(Rule::require).forEach(rules::add);
    return rules;
  }

  /** How a dead letter's reason begins. */
  String failsOnRecord() {
    return "the rule '" + name + "' fails on this record";
  }

  /** Has the warehouse plan a value over some rows called `s`, without reading them. */
  void compile(Session session, String value, String rows) {
    evaluate(session, value, "select * from (" + rows + ") s limit 0");
  }

  void evaluate(Session session, String value, String rows) {
    session.dropTemporary("pannier_evaluated");
    try {
      session.execute(
          "create temporary table pannier_evaluated as select %s as result from (%s) s"
              .formatted(value, rows));
    } catch (WarehouseFailure e) {
      throw isServerTrouble(e) ? e : new Invalid(this, e);
    }
  }

  static boolean isServerTrouble(WarehouseFailure failure) {
    return SERVER_TROUBLE.matcher(stateOf(failure)).lookingAt()
        || failure.detail().contains("Out of Memory Error");
  }

  private static String stateOf(WarehouseFailure failure) {
    return failure.getCause() instanceof SQLException cause
        ? String.valueOf(cause.getSQLState())
        : "";
  }

  /** The warehouse refuses a rule, whatever the records. */
  static final class Invalid extends Failure {
    private final transient Rule rule;

    Invalid(Rule rule, WarehouseFailure refusal) {
      super(describe(rule, String.valueOf(refusal.getMessage())), refusal);
      this.rule = rule;
    }

    private static String describe(Rule rule, String refusal) {
      boolean unknown = UNKNOWN_COLUMN.matcher(refusal).find();
      String hint = unknown ? ", or if the field is yet to come, declare it under columns" : "";
      return "the rule '%s' cannot run: %s Mend the rule%s."
          .formatted(rule.name, refusal.replaceFirst("[.!]?$", "."), hint);
    }

    Rule rule() {
      return rule;
    }

    /** DuckDB gives no SQLSTATE. */
    boolean isOfSyntax() {
      return getCause() instanceof WarehouseFailure refusal
          && (stateOf(refusal).equals("42601") || refusal.detail().contains("Parser Error"));
    }
  }
}
