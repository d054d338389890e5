package dev.pannier.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.record.Field;
import dev.pannier.values.Names;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * `pannier.erased`: salted hashes of what has been erased from a route. A hash's kind says what it
 * was taken of: a key, by the JSON of its fields; a listed ID; a dead letter; or what a lookup
 * matches on.
 */
public record ErasedStore(Session session, String route, String salt) {
  public static final String LISTED_ID = "id";
  public static final String DEAD_LETTER = "dead letter";
  private static final String REFERENCE = "reference";
  private static final int SALT_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Stands between the parts of a reference. */
  private static final String SEPARATOR = "\u001f";

  /** Empty if nothing has been erased from the route. */
  public static Optional<ErasedStore> find(Session session, String route) {
    return Optional.ofNullable(new MarkStore(session, route).get(Mark.ERASURE_SALT))
        .map(salt -> new ErasedStore(session, route, salt));
  }

  public static ErasedStore findOrBegin(Session session, String route) {
    return find(session, route)
        .orElseGet(
            () -> {
              byte[] random = new byte[SALT_BYTES];
              RANDOM.nextBytes(random);
              String salt = HexFormat.of().formatHex(random);
              new MarkStore(session, route).put(Mark.ERASURE_SALT, salt);
              return new ErasedStore(session, route, salt);
            });
  }

  public static String hash(String salt, String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest((salt + text).getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The hashes of keys and listed IDs, by kind. */
  public Map<String, Set<String>> keysAndIds() {
    Map<String, Set<String>> hashes = new HashMap<>();
    session.stream(
        "select kind, hash from pannier.erased where route = ? and kind <> ?",
        row -> hashes.computeIfAbsent(row.text(1), kind -> new HashSet<>()).add(row.text(2)),
        route,
        REFERENCE);
    return hashes;
  }

  public void addKey(List<String> fields, String key) {
    add(StoredJson.write(fields), Sql.literal(key), "");
  }

  /** Remembers the `_key` of each row of a table as an ID that is not to be fetched. */
  public void addListedIds(String table) {
    add(LISTED_ID, "s._key", " from " + table + " s");
  }

  /** Remembers the fingerprint of a dead letter from which erased values have been removed. */
  public void addDeadLetter(long id) {
    add(DEAD_LETTER, "fingerprint", " from pannier.held where id = " + id);
  }

  /**
   * Remembers what facts refer to a record by.
   *
   * @param values SQL for each value, by the name of the record's field
   * @param from the clause that gives the rows, or nothing
   */
  public void addReferences(Map<String, String> values, String from) {
    add(REFERENCE, reference(values), from);
  }

  /** The condition that such values are those of an erased record. */
  public String hasReference(Map<String, String> values) {
    return "coalesce(%s in (select hash from pannier.erased where route = %s and kind = '%s'), false)"
        .formatted(hashed(reference(values)), Sql.literal(route), REFERENCE);
  }

  /** What a reference calls a target's column: by its field, which outlasts a `rename`. */
  public static String fieldName(String written, List<Field> fields) {
    return Names.loose(
        Field.called(written, fields)
            .map(Field::plainColumn)
            .orElseGet(() -> Names.column(written)));
  }

  /** SQL for a value as text, in which a whole number has one spelling. */
  private static String asText(String value) {
    return "regexp_replace(trim(cast(%s as text)), '^(-?[0-9]+)[.]0+$', '\\1')".formatted(value);
  }

  private static String reference(Map<String, String> values) {
    return new TreeMap<>(values)
        .entrySet().stream()
            .map(
                value ->
                    Sql.literal(SEPARATOR + value.getKey() + SEPARATOR)
                        + " || "
                        + asText(value.getValue()))
            .collect(Collectors.joining(" || "));
  }

  private String hashed(String text) {
    return session.dialect().sha256(Sql.literal(salt) + " || " + text);
  }

  private void add(String kind, String text, String from) {
    session.execute(
        """
        insert into pannier.erased (route, kind, hash)
        select distinct %1$s, %2$s, hash from (select %3$s as hash%4$s) fresh
        where hash is not null and not exists
          (select 1 from pannier.erased e where e.route = %1$s and e.kind = %2$s and e.hash = fresh.hash)\
        """
            .formatted(Sql.literal(route), Sql.literal(kind), hashed(text), from));
  }
}
