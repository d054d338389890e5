package dev.pannier.collect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.record.RawRecord;
import dev.pannier.values.Keys;
import dev.pannier.values.Value;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the field that `deletes.flag` names. */
record DeletionFlag(ConfiguredField field, @Nullable String meaningDeleted) {
  /** How databases and people write true, besides the word itself. */
  private static final Set<String> YES = Set.of("t", "y", "yes");

  /** APIs that count time in seconds write their deletion times that way too. */
  private static final BigDecimal EARLIEST_EPOCH = BigDecimal.valueOf(1_000_000_000);

  /** Where a time cannot be null, one such as 0001-01-01, 1970-01-01 or 9999-12-31 means never. */
  private static final int FIRST_REAL_YEAR = 1971;

  private static final int LAST_REAL_YEAR = 2098;

  boolean isSetIn(RawRecord record) {
    JsonNode raw = field.in(record);
    if (raw.isMissingNode() || raw.isNull()) {
      return false;
    }
    Value value = field.reader().parse(raw);
    if (value instanceof Value.Flag flag) {
      return meaningDeleted == null
          ? flag.value()
          : meaningDeleted.equalsIgnoreCase(String.valueOf(flag.value()));
    }
    if (meaningDeleted != null) {
      return Objects.equals(
          field.canonicalIn(record),
          Keys.canonical(TextNode.valueOf(meaningDeleted), field::reader));
    }
    if (value instanceof Value.Numeric number) {
      return number.value().compareTo(BigDecimal.ONE) == 0
          || number.value().compareTo(EARLIEST_EPOCH) >= 0;
    }
    if (value instanceof Value.Time time) {
      int year = time.day(ZoneOffset.UTC).getYear();
      return year >= FIRST_REAL_YEAR && year <= LAST_REAL_YEAR;
    }
    return YES.contains(raw.asText().strip().toLowerCase(Locale.ROOT));
  }
}
