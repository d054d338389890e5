package dev.pannier.shape;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.record.RawRecord;
import dev.pannier.values.ColumnType;
import dev.pannier.values.Names;
import dev.pannier.values.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a field its own name where a source sends it under another. Threads may share it. */
public final class Aliases {
  public static final Aliases NONE = new Aliases(Map.of(), List.of());

  /**
   * @param field the field's path, as the source used to spell it
   * @param other the other name, as configuration gives it
   */
  private record Alias(List<String> field, String other) {}

  private record Renaming(List<String> from, List<String> to) {}

  private final List<Alias> aliases = new ArrayList<>();
  private final boolean nested;
  private volatile Renaming last = new Renaming(List.of(), List.of());

  /**
   * @param known the paths of fields that came before. Configuration may spell one as its column,
   *     but only the source's own spelling leaves a record's hash as it was
   */
  public Aliases(Map<String, List<String>> written, List<List<String>> known) {
    written.forEach(
        (name, others) -> {
          List<String> field =
              known.stream()
                  .filter(path -> Names.closeness(name, path) > 0)
                  .max(Comparator.comparing(path -> Names.closeness(name, path)))
                  .orElseGet(() -> Names.levels(name));
          others.forEach(other -> aliases.add(new Alias(field, other)));
        });
    nested =
        aliases.stream()
            .anyMatch(alias -> alias.field.size() > 1 || Names.mayBeNested(alias.other));
  }

  /** The top-level field that a name stands for, which is mostly the name itself. */
  public String fieldOf(String name) {
    return aliases.stream()
        .filter(alias -> alias.field.size() == 1 && Names.closeness(alias.other, List.of(name)) > 0)
        .map(alias -> alias.field.get(0))
        .findFirst()
        .orElse(name);
  }

  /** A table's column names. An alias stays as it is beside the field that it stands for. */
  public List<String> apply(List<String> names) {
    List<String> renamed = new ArrayList<>(names);
    for (int position = 0; position < names.size() && !aliases.isEmpty(); position++) {
      String field = fieldOf(names.get(position));
      if (!field.equals(names.get(position)) && !has(renamed, field)) {
        renamed.set(position, field);
      }
    }
    return List.copyOf(renamed);
  }

  private static boolean has(List<String> names, String field) {
    return names.stream().anyMatch(name -> Names.loose(name).equals(Names.loose(field)));
  }

  public Spelling apply(Spelling spelling) {
    Map<String, ColumnType> types = new HashMap<>(spelling.types());
    spelling.types().forEach((name, type) -> types.putIfAbsent(fieldOf(name), type));
    List<String> fields = apply(spelling.fields());
    Spelling.Layout layout = spelling.layout();
    for (int position = 0; position < fields.size(); position++) {
      String written = spelling.fields().get(position);
      layout =
          written.equals(fields.get(position))
              ? layout
              : layout.withStyleOf(written, fields.get(position));
    }
    return new Spelling(
        spelling.cells(), spelling.zone(), fields, types, layout, spelling.forcedPattern());
  }

  /** The record with each alias under its field's name. Where both have a value, both stay. */
  public RawRecord apply(RawRecord record) {
    if (aliases.isEmpty()) {
      return record;
    }
    Renaming renaming = last;
    if (!record.hasNames(renaming.from)) {
      List<String> fields = apply(record.names());
      if (fields.stream().anyMatch(name -> !fieldOf(name).equals(name))) {
        return moveValues(record);
      }
      renaming = new Renaming(record.names(), fields);
      last = renaming;
    }
    RawRecord renamed = new RawRecord(renaming.to, record.values());
    return nested ? moveValues(renamed) : renamed;
  }

  private RawRecord moveValues(RawRecord record) {
    RawRecord moved = record;
    for (Alias alias : aliases) {
      FieldPath found = FieldPath.find(alias.other, moved);
      FieldPath own = found == null ? null : FieldPath.find(String.join(".", alias.field), moved);
      if (found != null && !found.path().equals(alias.field)) {
        ObjectNode object = moved.toObject().deepCopy();
        move(object, found.path(), own == null || own.equals(found) ? alias.field : own.path());
        moved = RawRecord.of(object);
      }
    }
    return moved;
  }

  private static void move(ObjectNode record, List<String> from, List<String> to) {
    ObjectNode source = requireNonNull(holder(record, from));
    ObjectNode target = holder(record, to);
    String other = from.get(from.size() - 1);
    String field = to.get(to.size() - 1);
    if (target != null && !target.hasNonNull(field)) {
      target.set(field, source.remove(other));
    } else if (target != null
        && (source.get(other).isNull() || source.get(other).equals(target.get(field)))) {
      source.remove(other);
    }
  }

  /** The object that holds the path's last name, made if need be; null if a value is in its way. */
  private static @Nullable ObjectNode holder(ObjectNode record, List<String> path) {
    ObjectNode holder = record;
    for (String name : path.subList(0, path.size() - 1)) {
      if (holder.hasNonNull(name) && !holder.get(name).isObject()) {
        return null;
      }
      holder = holder.withObjectProperty(name);
    }
    return holder;
  }
}
