package dev.pannier.contract;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What the manual says of versions and strategies, in memory and as plainly as it can be said. */
final class Model {
  /** A row of a file. `n` should be a number, and `changed` is its cursor, as a day of 2025. */
  record Line(int id, String n, String ref, int changed, boolean gone) {
    boolean isGood() {
      return n.matches("\\d+");
    }

    String csv() {
      return id + "," + n + "," + ref + "," + day(changed) + "," + gone + "," + name(id);
    }

    String shown() {
      return id + "|" + n + "|" + ref + "|" + day(changed);
    }
  }

  /** A deletion has no line. */
  private record Version(
      int id, Line line, Integer cursor, int time, int extractDay, boolean older) {
    boolean isGood() {
      return line == null || line.isGood();
    }
  }

  private final boolean full;
  private final List<Version> versions = new ArrayList<>();
  private final Map<Integer, Line> newest = new HashMap<>();
  private final Set<Integer> deleted = new HashSet<>();
  private final Map<Integer, Integer> boundaries = new HashMap<>();
  private final Set<Line> seen = new HashSet<>();
  private final Set<Integer> days = new TreeSet<>();

  Model(boolean full) {
    this.full = full;
  }

  /** A value that only this record has. */
  static String name(int id) {
    return "person-" + id + "-of-the-model";
  }

  static LocalDate day(int number) {
    return LocalDate.of(2025, 1, 1).plusDays(number);
  }

  private static String time(Integer day) {
    return day == null ? "null" : day(day) + "T00:00:00Z";
  }

  void extract(int day, Collection<Line> lines) {
    days.add(day);
    for (Line line : lines) {
      Line last = newest.get(line.id);
      boolean isDeleted = deleted.contains(line.id);
      boolean stale =
          last != null
              && (line.changed < last.changed
                  || (line.changed == last.changed && isDeleted && !full && !line.gone));
      if (stale) {
        if (!seen.contains(line) && !line.gone) {
          versions.add(new Version(line.id, line, line.changed, line.changed, day, true));
        }
        if (full && isDeleted) {
          add(last.id, last, null, day);
        }
      } else if (!line.equals(last) || isDeleted != line.gone) {
        newest.put(line.id, line);
        add(line.id, line.gone ? null : line, line.gone ? null : line.changed, day);
      }
      seen.add(line);
    }
    for (int id : newest.keySet()) {
      if (full && !deleted.contains(id) && lines.stream().noneMatch(line -> line.id == id)) {
        add(id, null, null, day);
      }
    }
  }

  private void add(int id, Line line, Integer cursor, int day) {
    int boundary = boundaries.getOrDefault(id, -1);
    int time = cursor != null && cursor > boundary ? cursor : Math.max(day, boundary);
    boundaries.put(id, time);
    versions.add(new Version(id, line, cursor, time, day, false));
    if (line == null) {
      deleted.add(id);
    } else {
      deleted.remove(id);
    }
  }

  private List<Version> good() {
    return versions.stream().filter(version -> !version.older && version.isGood()).toList();
  }

  private static Stream<Line> live(Stream<Version> history) {
    Map<Integer, Line> lines = new HashMap<>();
    history.forEach(version -> lines.put(version.id, version.line));
    return lines.values().stream().filter(Objects::nonNull);
  }

  List<String> append() {
    return versions.stream()
        .filter(version -> version.line != null && version.isGood())
        .map(version -> version.line.shown())
        .toList();
  }

  List<String> appendNew() {
    Set<Integer> ids = new HashSet<>();
    return good().stream()
        .filter(version -> version.line != null && ids.add(version.id))
        .map(version -> version.line.shown())
        .toList();
  }

  List<String> upsert() {
    Map<Integer, Line> lines = new HashMap<>();
    Map<Integer, Integer> deletedAt = new HashMap<>();
    for (Version version : good()) {
      if (version.line == null) {
        deletedAt.putIfAbsent(version.id, version.time);
      } else {
        lines.put(version.id, version.line);
        deletedAt.remove(version.id);
      }
    }
    return lines.values().stream()
        .map(line -> line.shown() + "|" + time(deletedAt.get(line.id)))
        .toList();
  }

  List<String> mirror() {
    return live(good().stream()).map(Line::shown).toList();
  }

  /** A mirror without `n`, in which no version is bad. */
  List<String> references() {
    return live(versions.stream().filter(version -> !version.older))
        .map(line -> line.id + "|" + line.ref)
        .toList();
  }

  List<String> snapshot() {
    return days.stream()
        .flatMap(
            day ->
                live(good().stream().filter(version -> version.extractDay <= day))
                    .map(line -> line.shown() + "|" + time(day)))
        .toList();
  }

  List<String> scd2() {
    record Open(Line line, int from, int number) {
      String closed(Integer to) {
        return line.shown() + "|" + time(from) + "|" + time(to) + "|" + (to == null) + "|" + number;
      }
    }
    List<String> rows = new ArrayList<>();
    Map<Integer, Open> current = new HashMap<>();
    Map<Integer, Integer> boundaries = new HashMap<>();
    Map<Integer, Integer> counts = new HashMap<>();
    for (Version version : good()) {
      Open open = current.remove(version.id);
      if (open != null
          && version.line != null
          && open.line.n.equals(version.line.n)
          && open.line.ref.equals(version.line.ref)) {
        current.put(version.id, new Open(version.line, open.from, open.number));
        continue;
      }
      Integer boundary = boundaries.get(version.id);
      boolean byCursor = version.cursor != null && boundary != null && version.cursor > boundary;
      int time = byCursor ? version.cursor : version.time;
      if (open != null || version.line != null) {
        boundaries.put(version.id, time);
      }
      if (open != null) {
        rows.add(open.closed(time));
      }
      if (version.line != null) {
        current.put(
            version.id, new Open(version.line, time, counts.merge(version.id, 1, Integer::sum)));
      }
    }
    current.values().forEach(open -> rows.add(open.closed(null)));
    return rows;
  }

  /** The keys whose newest version is bad. */
  List<String> deadLetters() {
    return live(versions.stream().filter(version -> !version.older))
        .filter(line -> !line.isGood())
        .map(line -> String.valueOf(line.id))
        .toList();
  }
}
