package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import dev.pannier.values.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contents of a file under `routes/`. */
public record RouteConfig(
    @Key("Where the records come from.") SourceConfig source,
    @Key(
            value =
                "When serve runs the route: an interval, a cron expression, or one for each half.",
            otherwise = "{}")
        Schedule schedule,
    @Key("The field or fields that identify a record.") List<String> primaryKey,
    @Key(
            "Whether an extract holds some records, all of them, or all of some partitions. With"
                + " undecided, for files without a key, only the first one loads.")
        @Nullable ExtractMode extract,
    @Key("With extract: partition, the fields that name a partition.") List<String> partitionBy,
    @Key("How to ask only for what changed.") @Nullable Incremental incremental,
    @Key("How to learn of deletions.") @Nullable Deletes deletes,
    @Key("The route whose new and changed records this one fetches the details of.")
        @Nullable Parent parent,
    @Key("Routes that run before this one.") List<String> after,
    @Key("Fields that are discarded before anything is stored.") List<String> drop,
    @Key("Fields that are replaced before anything is stored, such as {email: hash}.")
        Map<String, Mask> mask,
    @Key("Other names under which a field comes, such as {city: [town]}.")
        Map<String, List<String>> aliases,
    @Key(
            value = "Whether the guard stops an extract that lacks a field of the one before.",
            otherwise = "fail")
        MissingFields missingFields,
    @Key(value = "What is normal for the route.", otherwise = "{}") Expect expect,
    @Key("The tables to load, by name. Without any there is one, named after the route.")
        Map<String, TargetConfig> targets) {
  public enum Mask {
    HASH
  }

  public enum MissingFields {
    FAIL,
    ALLOW
  }

  public RouteConfig {
    Set<String> named = new HashSet<>();
    aliases.forEach(
        (field, others) -> {
          InvalidKey.unless(
              !others.isEmpty(),
              "aliases",
              "aliases gives '" + field + "' no other name; write it like {city: [town]}");
          for (String name : Stream.concat(Stream.of(field), others.stream()).toList()) {
            String twice = "aliases names '" + name + "' twice; a name can mean only one field";
            InvalidKey.unless(named.add(name), "aliases", twice);
          }
        });
    InvalidKey.unless(
        extract != ExtractMode.PARTITION || !partitionBy.isEmpty(),
        "extract",
        "extract: partition needs partition_by");
    InvalidKey.unless(
        extract == ExtractMode.PARTITION || partitionBy.isEmpty(),
        "partition_by",
        "partition_by needs extract: partition");
    InvalidKey.unless(
        extract != ExtractMode.UNDECIDED || (source instanceof FileConfig && primaryKey.isEmpty()),
        "extract",
        "extract: undecided is only for files without a primary_key. Write full if each holds every"
            + " record, or else delta");
    InvalidKey.unless(
        deletes == null || !deletes.areTracked() || !primaryKey.isEmpty(),
        "deletes",
        "deletes needs primary_key, to know which record is meant");
    InvalidKey.unless(
        parent == null || source.isPolled(), "parent", "parent needs an http or jdbc source");
    List<String> needed = new ArrayList<>(primaryKey);
    needed.addAll(partitionBy);
    if (incremental != null && incremental.cursorField() != null) {
      needed.add(incremental.cursorField());
    }
    for (String field : drop) {
      InvalidKey.unless(
          needed.stream().noneMatch(name -> Names.column(name).equals(Names.column(field))),
          "drop",
          "'" + field + "' cannot be dropped: it is a key, cursor or partition field");
    }
    String cursor = incremental == null ? null : incremental.cursorField();
    for (String field : mask.keySet()) {
      InvalidKey.unless(
          cursor == null || !Names.covers(field, cursor),
          "mask",
          "'" + field + "' cannot be masked: it is the cursor, and hashes have no order");
      InvalidKey.unless(
          drop.stream().noneMatch(name -> Names.covers(name, field)),
          "mask",
          "'" + field + "' is under both drop and mask; take it out of one");
    }
  }

  /** Whether a field that configuration names is masked, by itself or with an object around it. */
  public boolean masks(String field) {
    return withAliases(mask.keySet()).stream().anyMatch(name -> Names.covers(name, field));
  }

  /** The names of fields, and all the others under which those come. */
  public List<String> withAliases(Collection<String> fields) {
    Stream<String> others =
        aliases.entrySet().stream()
            .map(
                alias ->
                    Stream.concat(Stream.of(alias.getKey()), alias.getValue().stream()).toList())
            .filter(
                names ->
                    names.stream()
                        .anyMatch(
                            name -> fields.stream().anyMatch(field -> Names.covers(field, name))))
            .flatMap(List::stream);
    return Stream.concat(fields.stream(), others).distinct().sorted().toList();
  }
}
