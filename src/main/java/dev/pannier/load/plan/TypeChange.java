package dev.pannier.load.plan;

import dev.pannier.config.Target;
import dev.pannier.error.Failure;
import dev.pannier.record.Field;
import dev.pannier.state.TargetModel;
import dev.pannier.values.ColumnType;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A loaded field that `columns` now gives another type. */
public record TypeChange(String column, ColumnType from, ColumnType to) {
  static List<TypeChange> of(Target target, TargetModel model) {
    List<TypeChange> changes = new ArrayList<>();
    TargetFields.declared(target.config())
        .forEach(
            (written, to) -> {
              for (Field field : model.fields()) {
                if (field.isWithin(written) && !field.isCalled(written)) {
                  throw new Failure(
                      "%s was flattened into columns, and is now declared whole. Run pannier rebuild %s to read it again from the PSA."
                          .formatted(written, target.name()));
                }
                if (field.isCalled(written) && field.type() != null && !field.type().equals(to)) {
                  changes.add(new TypeChange(field.column(), field.type(), to));
                }
              }
            });
    return changes;
  }

  /** A cast knows neither how a value was written, nor how the source spells dates and numbers. */
  boolean needsOriginals() {
    return from.equals(ColumnType.TEXT) || to.equals(ColumnType.TEXT);
  }

  /** Refuses what changes values although every cast succeeds. */
  public void check(Session session, LoadPlan plan) {
    boolean otherEpoch = !from.equals(from.stored()) && !to.equals(to.stored());
    String padded =
        "select count(*) from %s where (%2$s like '0_%%' and %2$s not like '0.%%' and %2$s not like '0,%%') or %2$s like '+%%'"
            .formatted(plan.table(), Sql.quote(column));
    boolean isText =
        plan.column(column).filter(existing -> existing.type().equals(ColumnType.TEXT)).isPresent();
    if (otherEpoch || (isText && to.isNumber() && session.number(padded) > 0)) {
      throw refusal(plan.target(), null);
    }
  }

  public Failure refusal(Target target, @Nullable Throwable cause) {
    return new Failure(
        "the column %s cannot go from %s to %s without changing its values. Run pannier rebuild %s to read them again from the PSA."
            .formatted(column, from, to, target.name()),
        cause);
  }

  /** A date is the start of its day in the route's zone, as it is when a value is typed. */
  public static String cast(
      String value, ColumnType from, ColumnType to, String typeName, ZoneId zone) {
    if (from.equals(ColumnType.DATE) && to.equals(ColumnType.TIMESTAMP)) {
      // SQL reads the sign of a bare offset the other way round, so an offset is subtracted
      // instead.
      return zone.normalized() instanceof ZoneOffset offset
          ? "cast(cast(%s as timestamp) - interval '%d seconds' as timestamptz)"
              .formatted(value, offset.getTotalSeconds())
          : "(cast(%s as timestamp) at time zone %s)".formatted(value, Sql.literal(zone.getId()));
    }
    return "cast(" + value + " as " + typeName + ")";
  }
}
