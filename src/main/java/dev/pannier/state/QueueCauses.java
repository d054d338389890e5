package dev.pannier.state;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queue, grouped by cause: by what is left of a reason without its values and its place.
 *
 * <p>That takes two steps. Plain string functions cut each reason down to a stem, and regular
 * expressions, which cost many times as much, run only once for each distinct stem.
 */
public record QueueCauses(Session session) {
  /** A reason quotes at most 61 characters of a value, so its closing quote is within 75. */
  private static final String STEM =
      """
      case when target is null then
          case when starts_with(fingerprint, 'fetch:') then reason
            when starts_with(fingerprint, 'file:') then replace(reason, regexp_replace(fingerprint, '^.*/', ''), '')
            else substr(reason, strpos(reason, ': ') + 1) end
        when starts_with(reason, 'the value ''')
          then 'a value' || substr(reason, 76 - strpos(reverse(left(reason, 75)), ' '''))
        when starts_with(reason, 'the rule ''') and strpos(reason, ''' fails on this record') > 0
          then left(reason, strpos(reason, ''' fails on this record')) || ' fails'
        else reason end\
      """;

  private static final String STEM_COLUMNS =
      "route, coalesce(target, ''), state, " + QueueKind.OF_ENTRY + ", " + STEM;

  /** A target's reasons keep their numbers, which belong to its rules. So does an HTTP status. */
  private static final String CAUSE =
      """
      left(md5(route || '/' || target || '/' || state || '/' || kind || '/' ||
        case when target = '' then regexp_replace(min(stem), '(HTTP [0-9]+)|[0-9]+|attempt[(s)]*|''[^'']*''|"[^"]*"', '\\1', 'g')
          else regexp_replace(min(stem), 'to become .*, which it cannot', '') end), 12)\
      """;

  /**
   * The entries of one route and target that are held for one cause.
   *
   * @param id stays the same for as long as the cause does
   * @param target null for what never became a version
   * @param text the cause, in the words of one entry
   * @param varies whether other entries have other details in those words
   * @param onlyStem null if its entries have several
   */
  public record Cause(
      String id,
      String route,
      @Nullable String target,
      QueueState state,
      QueueKind kind,
      String text,
      boolean varies,
      long count,
      long firstId,
      long lastId,
      @Nullable String onlyStem) {
    /** SQL for whether one of the entries in which it was found has it. */
    String condition(QueueStore.Selection among) {
      if (onlyStem == null) {
        return QueueCauses.condition(id, among);
      }
      List<String> own =
          List.of(route, requireNonNullElse(target, ""), state.written(), kind.written(), onlyStem);
      return "(%s) = (%s)".formatted(STEM_COLUMNS, Sql.literals(own));
    }
  }

  /** Dead letters before waiting records, and then the most entries first. */
  public List<Cause> of(QueueStore.Selection selection) {
    String query =
        """
        select cause, route, nullif(target, ''), state, kind, min(words), min(words) <> max(other_words),
          cast(sum(entries) as bigint), min(first_id), max(last_id), case when count(*) = 1 then min(stem) end
        from (
          select route, target, state, kind, stem, %s as cause, count(*) as entries,
            coalesce(min(of_file), trim(stem)) as words, coalesce(max(of_file), trim(stem)) as other_words,
            min(id) as first_id, max(id) as last_id
          from (select %s, id, case when starts_with(fingerprint, 'file:') then reason end
            %s) e (route, target, state, kind, stem, id, of_file)
          group by route, target, state, kind, stem) stems
        group by cause, route, target, state, kind order by state, 8 desc, 9\
        """;
    List<Cause> all =
        session.list(
            query.formatted(CAUSE, STEM_COLUMNS, QueueStore.from(selection.ofAnyCause())),
            row ->
                new Cause(
                    row.text(1),
                    row.text(2),
                    row.textOrNull(3),
                    QueueState.of(row.text(4)),
                    QueueKind.of(row.text(5)),
                    row.text(6),
                    row.flag(7),
                    row.number(8),
                    row.number(9),
                    row.number(10),
                    row.textOrNull(11)));
    return all.stream()
        .filter(cause -> selection.cause() == null || cause.id.equals(selection.cause()))
        .toList();
  }

  /** SQL for whether an entry has a cause, among those that are selected. */
  static String condition(String cause, QueueStore.Selection among) {
    return """
    (%1$s) in (select route, target, state, kind, stem
      from (select %1$s %2$s) e (route, target, state, kind, stem)
      group by route, target, state, kind, stem having %3$s = %4$s)\
    """
        .formatted(STEM_COLUMNS, QueueStore.from(among), CAUSE, Sql.literal(cause));
  }
}
