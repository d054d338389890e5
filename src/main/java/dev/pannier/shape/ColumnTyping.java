package dev.pannier.shape;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pannier.record.Field;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Conversions;
import dev.pannier.values.Precision;
import dev.pannier.values.Value;
import dev.pannier.values.ValueReader;
import dev.pannier.values.plain.PlainText;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/**
 * One field's column while records pass: it learns its type from their values, and converts them.
 */
final class ColumnTyping {
  /** A decimal of up to this many digits is a 64-bit number in DuckDB, and much faster. */
  private static final int SMALL_PRECISION = ColumnType.LONG_DIGITS;

  private final Field field;
  private final boolean stated;
  private final boolean key;
  private final @Nullable String obstacle;
  private final @Nullable Precision precision;
  private final Runnable onChange;
  private @Nullable ColumnType type;
  private int digits;
  private long typedIn;

  /** Why the last value that was examined is a misfit, if its type is not the reason. */
  private @Nullable String refusal;

  /** Where its value goes in a shaped row, or -1 if nothing needs it. */
  int slot = -1;

  /**
   * @param obstacle what keeps the column from changing its type, if anything does
   * @param precision what the column keeps of a value, if it must not round and would
   */
  ColumnTyping(
      Field field,
      @Nullable ColumnType statedType,
      boolean key,
      @Nullable String obstacle,
      @Nullable Precision precision,
      Runnable onChange) {
    this.obstacle = obstacle;
    this.precision = precision;
    this.field = field;
    this.stated = statedType != null;
    this.key = key;
    this.onChange = onChange;
    this.type = stated ? statedType : field.type();
    this.digits = field.digits();
    this.typedIn = stated ? 0 : field.typedIn();
  }

  Field field() {
    return new Field(
        field.path(), field.column(), field.plainColumn(), type, digits, field.seenIn(), typedIn);
  }

  @Nullable ColumnType type() {
    return type;
  }

  /** Takes the type that a database or a Parquet file declares, unless the column has one. */
  void declareBySource(ColumnType declared) {
    if (type == null
        && mayBecome(declared)
        && (declared.kind() != ColumnType.Kind.DECIMAL || declared.precision() > 0)) {
      become(declared);
    }
  }

  /** The value for the column, null, or {@link Conversions#MISFIT}. Text may be given as UTF-8. */
  @Nullable Object convert(JsonNode raw, ValueReader reader, boolean cell, long extract) {
    if (precision != null) {
      return unrounded(raw, precision, reader, cell, extract);
    }
    Object expected =
        raw instanceof PlainText plain && type != null
            ? asExpected(plain, type, reader, cell, extract)
            : null;
    return expected != null ? expected : examine(raw, reader, cell, extract);
  }

  private @Nullable Object unrounded(
      JsonNode raw, Precision kept, ValueReader reader, boolean cell, long extract) {
    Object value = examine(raw, reader, cell, extract);
    boolean exact = true;
    if (value instanceof Instant time) {
      exact = kept.keeps(BigDecimal.valueOf(time.getLong(ChronoField.NANO_OF_SECOND), 9));
    } else if (value instanceof String text) {
      exact = kept.keepsNumbersIn(text);
    } else if (value instanceof Double
        && Conversions.asStated(raw, reader.parse(raw), ColumnType.DOUBLE, reader)
            instanceof Value.Numeric number) {
      exact = kept.keeps(number.value());
    }
    if (exact) {
      return value;
    }
    refusal =
        "would be rounded by the table's column %s. Give that column a type that holds it, or declare one under columns, and run pannier queue retry"
            .formatted(field.column());
    return Conversions.MISFIT;
  }

  /**
   * Reads a value only as what the column holds. Null leaves it to {@link #examine}, which agrees.
   */
  private @Nullable Object asExpected(
      PlainText raw, ColumnType holds, ValueReader reader, boolean cell, long extract) {
    // While the type is open, a JSON string of digits makes the column text.
    boolean unsure =
        holds.kind() == ColumnType.Kind.TEXT
            ? extract < typedIn
            : !cell && typedIn == extract && holds.isNumber();
    Object value = unsure ? null : raw.as(holds, reader);
    if (value instanceof Long whole) {
      digits = Math.max(digits, whole == 0 ? 0 : whole < 0 ? raw.length() - 1 : raw.length());
    } else if (value instanceof BigDecimal number) {
      digits = Math.max(digits, Conversions.digits(number));
    }
    return value;
  }

  private @Nullable Object examine(JsonNode raw, ValueReader reader, boolean cell, long extract) {
    refusal = null;
    ColumnType.Kind kind = type == null ? null : type.kind();
    if (kind == ColumnType.Kind.TEXT || kind == ColumnType.Kind.NATIVE) {
      // An N/A from before the column had a type was loaded as null, and must be so in a rebuild.
      return extract < typedIn && !key && reader.infer(raw) == Value.Plain.NOT_AVAILABLE
          ? null
          : Conversions.text(raw);
    }
    boolean deciding = type == null || typedIn == extract;
    if (kind == ColumnType.Kind.JSON && (!deciding || raw.isContainerNode())) {
      return Conversions.json(raw, cell).toString();
    }
    Value read = deciding ? reader.infer(raw) : reader.parse(raw);
    boolean amongDates = kind == ColumnType.Kind.DATE || kind == ColumnType.Kind.TIMESTAMP;
    Value value = amongDates && !deciding && !key ? reader.asDate(raw, read) : read;
    if (value == Value.Plain.NULL || value == Value.Plain.NOT_AVAILABLE) {
      // An empty string settles no type, and stays what it is unless the column gets one.
      boolean kept = type == null && !cell && "".equals(raw.textValue());
      return key ? Conversions.MISFIT : kept ? "" : null;
    }
    Object converted =
        type == null ? Conversions.MISFIT : Conversions.convert(value, type, reader.zone());
    if (value instanceof Value.Numeric number) {
      // Outside a file nothing settles whether the comma of "1,234" marks thousands or a fraction.
      if (!cell && raw.isTextual() && raw.textValue().indexOf(',') >= 0) {
        return Conversions.MISFIT;
      }
      if (converted != Conversions.MISFIT) {
        digits = Math.max(digits, Conversions.digits(number.value()));
      }
    }
    boolean timeInDate = kind == ColumnType.Kind.DATE && value instanceof Value.Moment && deciding;
    if (converted != Conversions.MISFIT && !timeInDate) {
      return converted;
    }
    if (type != null && (stated || kind == ColumnType.Kind.DOUBLE)) {
      return asStated(raw, value, type, reader);
    }
    ColumnType wider = widened(value);
    if (wider == null && !deciding) {
      return Conversions.MISFIT;
    }
    ColumnType needed = requireNonNullElse(wider, ColumnType.TEXT);
    if (!mayBecome(needed)) {
      refusal =
          "needs the column %s to become %s, which it cannot because of %s. Remove that, run pannier queue retry, and then put it back"
              .formatted(field.column(), needed, obstacle);
      return Conversions.MISFIT;
    }
    if (type == null) {
      typedIn = extract;
    }
    become(needed);
    return examine(raw, reader, cell, extract);
  }

  private Object asStated(JsonNode raw, Value value, ColumnType statedType, ValueReader reader) {
    Double infinity =
        statedType.kind() == ColumnType.Kind.DOUBLE ? Conversions.infinity(raw) : null;
    if (infinity != null) {
      return infinity;
    }
    // The keys 007 and 7 are two records, and must not look like one.
    return key && statedType.isNumber()
        ? Conversions.MISFIT
        : Conversions.convert(
            Conversions.asStated(raw, value, statedType, reader), statedType, reader.zone());
  }

  /** The narrowest type that holds both this value and all before it, text aside. */
  private @Nullable ColumnType widened(Value value) {
    if (value instanceof Value.Numeric numeric) {
      return type == null || type.isNumber() ? widened(numeric.value()) : null;
    }
    if (value instanceof Value.Moment && (type == null || type.equals(ColumnType.DATE))) {
      return ColumnType.TIMESTAMP;
    }
    if (type != null) {
      return null;
    }
    if (value instanceof Value.Day) {
      return ColumnType.DATE;
    }
    return value instanceof Value.Flag
        ? ColumnType.BOOLEAN
        : value == Value.Plain.JSON ? ColumnType.JSON : null;
  }

  private @Nullable ColumnType widened(BigDecimal number) {
    if (type == null && Conversions.fitsBigint(number)) {
      return ColumnType.BIGINT;
    }
    int scale = Math.max(number.scale(), type == null ? 0 : type.scale());
    long needed = (long) Math.max(digits, Conversions.digits(number)) + scale;
    if (needed > ColumnType.MAX_PRECISION || (key && number.scale() > 0)) {
      return null;
    }
    if (scale == 1 && needed < ColumnType.MAX_PRECISION) {
      // Such numbers are mostly money whose last zero went unwritten.
      scale++;
      needed++;
    }
    boolean small =
        needed <= SMALL_PRECISION && (type == null || type.precision() <= SMALL_PRECISION);
    return ColumnType.decimal(small ? SMALL_PRECISION : ColumnType.MAX_PRECISION, scale);
  }

  /** A column that has had no value is text in the table already. */
  private boolean mayBecome(ColumnType other) {
    return obstacle == null || (type == null && other.equals(ColumnType.TEXT));
  }

  private void become(ColumnType wider) {
    type = wider;
    onChange.run();
  }

  String misfit(JsonNode raw) {
    String value = Conversions.text(raw);
    String shown = value.length() > 60 ? value.substring(0, 60) + "…" : value;
    if (refusal != null) {
      return "the value '" + shown + "' " + refusal;
    }
    return "the value '%s' does not fit the column %s (%s). Mend it at the source, or set columns: {%2$s: text} or another type, and run pannier queue retry"
        .formatted(shown, field.column(), requireNonNullElse(type, "part of the key"));
  }
}
