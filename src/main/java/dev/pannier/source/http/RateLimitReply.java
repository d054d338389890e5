package dev.pannier.source.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pannier.io.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hc.client5.http.utils.DateUtils;
import org.jspecify.annotations.Nullable;

/** Reads whether a reply refuses a request for a rate limit, and how long it says to wait. */
final class RateLimitReply {
  private static final Pattern MENTION = Pattern.compile("(?i)rate.?limit");
  private static final Pattern GRAPHQL_CODE = Pattern.compile("THROTTLED|RATE_?LIMIT(ED)?");
  private static final Set<String> GRAPHQL_FIELDS = Set.of("data", "errors", "extensions");

  /** As seconds since 1970 this is in 2001, and so is a thousand times as much as milliseconds. */
  private static final long EARLIEST_EPOCH = 1_000_000_000L;

  private RateLimitReply() {}

  static boolean isRefusal(HttpReply reply) {
    return switch (reply.status()) {
      case 429 -> true;
      case 403 ->
          reply.header("Retry-After") != null
              || isUsedUp(reply)
              || MENTION.matcher(reply.opening()).find();
      default -> !throttledGraphQl(reply).isMissingNode();
    };
  }

  /** GraphQL refuses under any status, with a code among its errors. Otherwise a missing node. */
  private static JsonNode throttledGraphQl(HttpReply reply) {
    String opening = reply.opening();
    if (!opening.contains("\"errors\"")) {
      return MissingNode.getInstance();
    }
    try {
      JsonNode document = Json.MAPPER.readTree(opening);
      boolean throttled =
          document.propertyStream().allMatch(field -> GRAPHQL_FIELDS.contains(field.getKey()))
              && document
                  .path("errors")
                  .valueStream()
                  .flatMap(error -> Stream.of(error.at("/extensions/code"), error.path("type")))
                  .anyMatch(code -> GRAPHQL_CODE.matcher(code.asText()).matches());
      return throttled ? document : MissingNode.getInstance();
    } catch (JsonProcessingException e) {
      // A refusal is short, so a reply that goes on past its opening is none.
      return MissingNode.getInstance();
    }
  }

  private static boolean isUsedUp(HttpReply reply) {
    return "0".equals(header(reply, "Remaining"));
  }

  private static @Nullable String header(HttpReply reply, String ending) {
    return Stream.of("X-RateLimit-", "X-Rate-Limit-", "RateLimit-")
        .flatMap(start -> Stream.ofNullable(reply.header(start + ending)))
        .findFirst()
        .orElse(null);
  }

  /** Null where the reply names no time. */
  static @Nullable Duration waitAskedBy(HttpReply reply) {
    String asked = reply.header("Retry-After");
    // While requests remain, the reset is that of another limit than the one that was hit.
    if (asked == null
        && (isUsedUp(reply) || (header(reply, "Remaining") == null && isRefusal(reply)))) {
      asked = header(reply, "Reset");
    }
    return asked == null ? timeToRestore(throttledGraphQl(reply)) : waitFor(asked, reply);
  }

  /** Shopify says how many points the query needs, and how many come back each second. */
  private static @Nullable Duration timeToRestore(JsonNode refusal) {
    JsonNode cost = refusal.at("/extensions/cost");
    double lacking =
        cost.path("requestedQueryCost").asDouble()
            - cost.at("/throttleStatus/currentlyAvailable").asDouble();
    double rate = cost.at("/throttleStatus/restoreRate").asDouble();
    return lacking > 0 && rate > 0
        ? Duration.ofMillis((long) Math.ceil(1000 * lacking / rate))
        : null;
  }

  /** Reads seconds to wait, seconds or milliseconds since 1970, or a date. */
  private static @Nullable Duration waitFor(String asked, HttpReply reply) {
    if (asked.matches("\\d{1,15}(\\.\\d+)?")) {
      BigDecimal number = new BigDecimal(asked);
      long millis = number.movePointRight(3).longValue();
      if (number.longValue() < EARLIEST_EPOCH) {
        return Duration.ofMillis(millis);
      }
      boolean inSeconds = number.longValue() < EARLIEST_EPOCH * 1000;
      return until(Instant.ofEpochMilli(inSeconds ? millis : number.longValue()), reply);
    }
    Instant time = parseDate(asked);
    return time == null ? null : until(time, reply);
  }

  private static @Nullable Instant parseDate(String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException e) {
      return DateUtils.parseStandardDate(text);
    }
  }

  /** By the server's clock where it gives one, since ours may differ. */
  private static Duration until(Instant time, HttpReply reply) {
    String date = reply.header("Date");
    Instant now = date == null ? null : DateUtils.parseStandardDate(date);
    Duration wait = Duration.between(requireNonNullElse(now, Instant.now()), time);
    return wait.isNegative() ? Duration.ZERO : wait;
  }
}
