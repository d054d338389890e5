package dev.pannier.source.polled;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.pannier.collect.Cursor;
import dev.pannier.io.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The cursors that one request asks for.
 *
 * @param since inclusive; null for no lower bound
 * @param until null for numbers without an upper bound
 * @param closed whether `until` cuts anything off, rather than being the present
 */
public record Range(
    @Nullable Cursor since, @Nullable Cursor until, boolean closed, String format, ZoneId zone) {
  public static final Range ALL = new Range(null, null, false, "iso", ZoneOffset.UTC);

  /** Stands for `until` where a number has no upper bound and one must be written. */
  public static final Cursor HIGHEST = new Cursor(BigDecimal.valueOf(Long.MAX_VALUE), false);

  /** An end of the range in the source's format: text, or a number. */
  public JsonNode written(Cursor end) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    if (!end.isTime()) {
      return Json.parse(end.toString());
    }
    Instant time = end.instant();
    return switch (format) {
      case "iso" -> nodes.textNode(time.toString());
      case "date" -> nodes.textNode(LocalDate.ofInstant(time, zone).toString());
      case "epoch_seconds" -> nodes.numberNode(time.getEpochSecond());
      case "epoch_millis" -> nodes.numberNode(time.toEpochMilli());
      default ->
          nodes.textNode(DateTimeFormatter.ofPattern(format, Locale.US).format(time.atZone(zone)));
    };
  }
}
