package dev.pannier.collect;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pannier.error.Failure;
import dev.pannier.state.Mark;
import dev.pannier.state.MarkStore;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far a source has been read. Some earlier values are kept, in case a clock was ahead. */
record Watermark(MarkStore marks, Mark mark) {

  /** The newest value that is not later than the present. */
  @Nullable Cursor current() {
    Cursor stored = read(mark);
    if (stored == null || !stored.isInFuture()) {
      return stored;
    }
    List<Cursor> earlier = earlier();
    return earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
  }

  /**
   * Moves on after an extract. Beyond what is certain, the watermark goes only as far as the
   * extract before had come too, so that a doubtful range is read once more.
   *
   * @param certain up to where no record can have been missed
   * @param mayGoBack whether the extract held every record, so that none lies beyond it
   */
  void advance(
      @Nullable Cursor certain, @Nullable Cursor reached, boolean mayGoBack, String extract) {
    Cursor current = current();
    if (current != null && reached != null && current.isTime() != reached.isTime()) {
      throw new Failure(
          "%s: the cursor was a %s until now, and cannot be compared with what came. Check incremental.format."
              .formatted(extract, reached.isTime() ? "number" : "time"));
    }
    Cursor next = later(current, certain);
    if (reached != null && !reached.equals(certain)) {
      Cursor before = read(mark.reached());
      next = later(next, before == null ? null : Collections.min(List.of(before, reached)));
      marks.put(mark.reached(), reached.toString());
    }
    if (mayGoBack && next != null && (reached == null || reached.compareTo(next) < 0)) {
      next = reached;
      marks.remove(mark.reached());
    }
    set(next);
  }

  private void set(@Nullable Cursor value) {
    Cursor stored = read(mark);
    if (value == null) {
      marks.remove(mark);
    } else if (!value.equals(stored)) {
      marks.put(mark, value.toString());
      if (stored != null && value.isTime()) {
        keepAsEarlier(stored, value);
      }
    }
  }

  /** Keeps fewer values the older they are. One before a long jump stays about as long. */
  private void keepAsEarlier(Cursor replaced, Cursor newest) {
    List<Cursor> kept = new ArrayList<>(earlier());
    kept.add(replaced);
    kept.removeIf(each -> each.compareTo(newest) >= 0);
    for (int index = kept.size() - 2; index > 0; index--) {
      BigDecimal following = kept.get(index + 1).position();
      BigDecimal gap = following.subtract(kept.get(index - 1).position());
      if (gap.compareTo(newest.position().subtract(following)) < 0) {
        kept.remove(index);
      }
    }
    marks.put(mark.earlier(), kept.stream().map(Cursor::toString).collect(joining(" ")));
  }

  private List<Cursor> earlier() {
    return Stream.of(requireNonNullElse(marks.get(mark.earlier()), "").split(" ", -1))
        .filter(text -> !text.isEmpty())
        .map(Cursor::stored)
        .filter(cursor -> !cursor.isInFuture())
        .toList();
  }

  private @Nullable Cursor read(Mark which) {
    String stored = marks.get(which);
    return stored == null ? null : Cursor.stored(stored);
  }

  private static @Nullable Cursor later(@Nullable Cursor one, @Nullable Cursor other) {
    return one == null || (other != null && other.compareTo(one) > 0) ? other : one;
  }
}
