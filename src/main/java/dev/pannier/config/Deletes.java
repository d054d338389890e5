package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a route learns of deletions, besides absence from a full extract. */
public record Deletes(
    @Key("A source that lists every live key, or auto for a JDBC table.") @Nullable Listing keys,
    @Key("How often the key list is read, if not on every run.") @Nullable Duration every,
    @Key("A source that lists deleted keys.") @Nullable Listing feed,
    @Key("A field that marks a record as deleted.") @Nullable Flag flag,
    @Key(
            value =
                "The largest share of live records that one extract may delete. 100% turns the"
                    + " guard off.",
            otherwise = "50%")
        Share maxShrink) {
  public static final Deletes NONE = ProjectConventions.defaults(Deletes.class);

  /** A list of keys. With neither source it is `auto`: the keys of the route's own table. */
  public record Listing(
      @Key("An API request, with the route's connection and credentials.")
          @Nullable HttpConfig http,
      @Key("A query, on the route's database.") @Nullable JdbcConfig jdbc,
      @Key("How often the list is read, if not on every run.") @Nullable Duration every) {
    public Listing {
      InvalidKey.unless(
          http == null || jdbc == null, "jdbc", "a list of keys comes from either http or jdbc");
    }

    public static Listing parse(String text) {
      if (!text.equals("auto")) {
        throw new IllegalArgumentException("write auto, or a source: {http: …} or {jdbc: …}");
      }
      return new Listing(null, null, null);
    }
  }

  public record Flag(
      @Key("The field.") String field,
      @Key("The value that means deleted, if not true, 1 or a time.") @Nullable String equals) {
    public static Flag parse(String field) {
      return new Flag(field, null);
    }
  }

  public record Share(int percent) {
    public static Share parse(String text) {
      if (!text.matches("(100|\\d{1,2}) ?%")) {
        throw new IllegalArgumentException("'" + text + "' is not a share from 0% to 100%");
      }
      return new Share(Integer.parseInt(text.replace("%", "").strip()));
    }
  }

  public Deletes {
    InvalidKey.unless(
        every == null || keys == null || keys.every() == null,
        "every",
        "every is also given under keys; keep one");
    InvalidKey.unless(
        feed == null || feed.http() != null || feed.jdbc() != null,
        "feed",
        "feed needs a source: {http: …} or {jdbc: …}");
    InvalidKey.unless(
        every == null || keys != null,
        "every",
        "every says how often the list under keys is read, so it needs keys");
  }

  /** Whether any way of learning about deletions is set. */
  boolean areTracked() {
    return keys != null || feed != null || flag != null;
  }
}
