package dev.pannier.collect;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pannier.config.CamelConfig;
import dev.pannier.config.ExtractMode;
import dev.pannier.config.Route;
import dev.pannier.error.Plural;
import dev.pannier.error.Suggestions;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Stops an extract that would take away more than a healthy source does: records, by any way of
 * deleting, or a field. A person lets it through with `--allow-deletes`.
 */
record ExtractGuard(Collector collector, Route route, ExtractSummary extract) {
  /** Fewer deletions than this never trip the guard, unless a full extract leaves nothing. */
  private static final int FEWEST_DELETIONS = 10;

  private static final int FEWEST_NOT_FOUND = 3;
  private static final int FIELDS_NAMED = 5;

  /** Fetches that find nothing, where none finds anything, say more about the API than the IDs. */
  void judgeFetches(LiveKeys live) {
    ExtractSummary.Fetches fetches = extract.fetches();
    if (!judgesDeletions() || fetches.answered() > 0 || fetches.notFound() < FEWEST_NOT_FOUND) {
      return;
    }
    boolean ofParents = route.config().parent() != null;
    boolean wholeList = !ofParents && extract.isFull() && fetches.kept() == 0;
    if (wholeList || live.countIn(EncodedEntry.Kind.NOT_FOUND_SCOPE).scopes() >= FEWEST_NOT_FOUND) {
      refuse(
          "%s: %,d fetches gave HTTP 404 or 410 and none succeeded, so nothing was changed. Check"
              + " %s, or wait until the API is well. If the records are really gone, run with"
              + " --allow-deletes.",
          extract.plan().name(), fetches.notFound(), ofParents ? "url" : "each.url");
    }
  }

  /**
   * Judges what the extract deletes, before its keys are recorded.
   *
   * @param growth by how many the live records would grow
   * @param stated how many a flag, a feed or a message deletes
   * @param absent how many are deleted by their absence
   */
  void judgeDeletions(LiveKeys live, long growth, long stated, long absent) {
    if (!judgesDeletions() || stated + absent == 0) {
      return;
    }
    boolean byPartition = extract.plan().mode() == ExtractMode.PARTITION;
    long gained = growth - (byPartition ? live.addedToNewScopes() : 0);
    if (gained >= 0) {
      return;
    }
    // The parent route's guard has judged these.
    long orphans = live.countIn(EncodedEntry.Kind.ORPHANED_SCOPE).records();
    // A stream's batches are cut by chance, so their share of deletions means nothing.
    long cut = Math.min(-gained, absent + (isStream() ? 0 : stated)) - orphans;
    boolean mayEmpty = extract.isFull() && absent > orphans;
    if (cut < FEWEST_DELETIONS && !mayEmpty) {
      return;
    }
    int share = route.deletes().maxShrink().percent();
    long enough = share == 0 ? Long.MAX_VALUE : -gained * 100 / share + 1;
    long before =
        byPartition ? live.countIn(EncodedEntry.Kind.RECORD).records() : live.countUpTo(enough);
    if ((mayEmpty && before + gained == 0)
        || (cut >= FEWEST_DELETIONS && cut * 100 > (before - orphans) * share)) {
      refuseShrinking(before, Math.max(0, before + gained));
    }
  }

  /**
   * Judges a file that takes its place before later ones, by the live records in its reach there.
   */
  void judgeShrink(long before, long after) {
    long cut = before - after;
    if (judgesDeletions()
        && cut > 0
        && ((extract.isFull() && after == 0)
            || (cut >= FEWEST_DELETIONS
                && cut * 100 > before * route.deletes().maxShrink().percent()))) {
      refuseShrinking(before, after);
    }
  }

  private void refuseShrinking(long before, long after) {
    String where = extract.plan().mode() == ExtractMode.PARTITION ? " in its partitions" : "";
    refuse(
        "%s would leave %,d of %,d live records%s, so nothing was changed. If the others are"
            + " really gone, run with --allow-deletes; deletes: {max_shrink: 100%%} turns this"
            + " guard off.",
        extract.plan().name(), after, before, where);
  }

  /**
   * Judges a file that lacks the last line end which the one before it had. That is evidence of its
   * own, so `max_shrink` has no say.
   */
  void judgeUnterminatedLine(long absent, boolean shortensValue) {
    if ((absent > 0 || shortensValue) && !collector.options().allowDeletes()) {
      refuse(
          "%s looks cut off: its last line has no line end, as the file before it had, and %s."
              + " Nothing was changed. Deliver all of it. If it is whole, end its last line, or run"
              + " with --allow-deletes.",
          extract.plan().name(),
          absent > 0
              ? "it would delete " + Plural.count(absent, "record")
              : "its last value is only the beginning of the stored one");
    }
  }

  /**
   * A server that fails at the same row each time gives such a reply, however often it is asked.
   */
  void judgeUnmarkedEnd(long absent) {
    if (absent > 0 && judgesDeletions()) {
      refuse(
          "%s would delete %s, but may be cut off: the reply states no length, and ends"
              + " only by closing its connection. Nothing was changed. Have it sent with"
              + " Content-Length, chunked or gzipped. If it is whole, run with --allow-deletes;"
              + " deletes: {max_shrink: 100%%} turns this guard off.",
          extract.plan().name(), Plural.count(absent, "record"));
    }
  }

  void judgeFields(List<FieldCounts.Missing> missing) {
    List<FieldCounts.Missing> loaded =
        missing.stream().filter(each -> LoadedFields.includes(route, each.field())).toList();
    if (loaded.isEmpty() || !route.guardsFields() || collector.options().allowDeletes()) {
      return;
    }
    String names =
        loaded.stream()
            .limit(FIELDS_NAMED)
            .map(each -> "'" + dotted(each.field().path()) + "'")
            .collect(joining(", "));
    refuse(
        "%s lacks the %s %s%s, in which earlier records had values, so nothing was changed."
            + " %sIf the source has really dropped them, %s.",
        extract.plan().name(),
        Plural.noun(loaded.size(), "field"),
        names,
        loaded.size() > FIELDS_NAMED ? " and " + (loaded.size() - FIELDS_NAMED) + " more" : "",
        aliasHint(loaded),
        isCalled()
            ? "set missing_fields: allow"
            : "run with --allow-deletes; missing_fields: allow turns this guard off");
  }

  private static String aliasHint(List<FieldCounts.Missing> missing) {
    Set<String> offered = new HashSet<>();
    Map<String, String> aliases = new LinkedHashMap<>();
    for (FieldCounts.Missing each : missing.subList(0, Math.min(missing.size(), FIELDS_NAMED))) {
      String field = dotted(each.field().path());
      List<String> others =
          each.newcomers().stream()
              .map(ExtractGuard::dotted)
              .filter(name -> !offered.contains(name))
              .toList();
      if (!others.isEmpty()) {
        String other = Suggestions.likely(field, others).orElse(others.get(0));
        offered.add(other);
        aliases.put(field, other);
      }
    }
    StringJoiner hint =
        new StringJoiner(
            ", ", "If they were renamed, say so on the route, as in aliases: {", "}. ");
    aliases.forEach((field, other) -> hint.add(inYaml(field) + ": [" + inYaml(other) + "]"));
    return aliases.isEmpty() ? "" : hint.toString();
  }

  private static String inYaml(String name) {
    return name.matches("[\\p{L}_][\\p{L}\\p{N}_.]*") ? name : TextNode.valueOf(name).toString();
  }

  private static String dotted(List<String> path) {
    return String.join(".", path);
  }

  void judgeSlip(FieldTypoCheck.Name name, String meant) {
    if (collector.options().allowDeletes() || (isCalled() && !route.guardsFields())) {
      return;
    }
    String remedy = isCalled() ? "set missing_fields: allow" : "run once with --allow-deletes";
    refuse(
        "%s: no record has the field '%s', which %s names. Did you mean '%s'? Nothing was stored."
            + " If the name is right, %s.",
        extract.plan().name(), name.written(), name.option(), meant, remedy);
  }

  private boolean judgesDeletions() {
    return route.isGuarded() && !collector.options().allowDeletes();
  }

  private boolean isStream() {
    return extract.isStream() || isCalled();
  }

  /** Records that a Camel route sends come under `serve`, which has no `--allow-deletes`. */
  private boolean isCalled() {
    return route.config().source() instanceof CamelConfig;
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void refuse(String format, Object... arguments) {
    throw new GuardRefusal(String.format(Locale.ROOT, format, arguments));
  }
}
