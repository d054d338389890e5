package dev.pannier.add;

import dev.pannier.error.Failure;
import dev.pannier.error.FatalFailure;
import dev.pannier.error.Plural;
import dev.pannier.record.RawRecord;
import dev.pannier.source.http.FirstReply;
import dev.pannier.source.http.RetriesExhausted;
import dev.pannier.source.polled.FieldLookup;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tries paginators on an API. One is taken only if it gives the first page and then another record,
 * since an API ignores a parameter that it does not know, and may count its pages from 0 or from 1.
 */
final class PaginatorGuess {
  private static final String KEY = "paginator";

  private final Drafting drafting;
  private final Draft draft;
  private final List<String> key;
  private final List<Object> firstPage;
  private final Map<String, List<Object>> tried = new HashMap<>();

  /** Why the first page may not be the only one. */
  private @Nullable String doubt;

  PaginatorGuess(Drafting drafting, Draft draft, List<RawRecord> firstPage, List<String> key) {
    this.drafting = drafting;
    this.draft = draft;
    this.key = key;
    this.firstPage = firstPage.stream().map(this::identity).toList();
  }

  Setting setting(FirstReply reply) {
    try {
      if (read(draft).size() > firstPage.size()) {
        return Setting.of(KEY, "{type: header_link}", "the Link header led to a second page");
      }
    } catch (Failure signOfMore) {
      doubt = Failure.describe(signOfMore);
    }
    PaginatorCandidates candidates = new PaginatorCandidates(reply, firstPage.size(), key);
    Optional<List<String>> emptyLink = doubt == null ? candidates.emptyLink() : Optional.empty();
    if (emptyLink.isPresent()) {
      return Setting.of(
          KEY, Yaml.mapping(emptyLink.get()), "not tried, since this is empty on the only page");
    }
    // Many APIs give a page of their usual size with no sign that there is more.
    if (doubt != null || !firstPage.isEmpty()) {
      Optional<Setting> working =
          first(candidates.fromPageZero(), "page 0 came before the address's own", this::leadsTo)
              .or(() -> first(candidates.all(), "this led to a second page", this::leadsOn))
              .or(
                  () ->
                      first(
                          candidates.counting(),
                          "this gave the only page, and then an empty one",
                          this::ends));
      if (working.isPresent()) {
        return working.get();
      }
    }
    if (doubt == null && candidates.looksCutOff()) {
      doubt =
          "The reply had just %d records, as a first page would. If those are all, write {type: single_page}"
              .formatted(firstPage.size());
    }
    return doubt != null
        ? Setting.gap(KEY, "no usual paginator was seen to work; see the API's manual. " + doubt)
        : none(
            "the reply had %s, and no second page was found"
                .formatted(Plural.count(firstPage.size(), "record")));
  }

  /** Without a paginator, a run fails at any sign of more pages. */
  static Setting none(String reason) {
    return Setting.suggested(
        KEY, "{type: page_number}", reason + ". If the API has pages, say how");
  }

  private Optional<Setting> first(
      List<List<String>> candidates, String evidence, Predicate<List<Object>> works) {
    for (List<String> candidate : candidates) {
      Setting paginator = Setting.of(KEY, Yaml.mapping(candidate), evidence);
      if (works.test(tried.computeIfAbsent(paginator.value(), any -> attempt(paginator)))) {
        return Optional.of(paginator);
      }
    }
    return Optional.empty();
  }

  private boolean leadsOn(List<Object> read) {
    int size = firstPage.size();
    return read.size() > size
        && isFirstPage(read.subList(0, size))
        && !firstPage.contains(read.get(size));
  }

  /** Whether a whole page of other records came before the one that the address names. */
  private boolean leadsTo(List<Object> read) {
    int size = firstPage.size();
    return read.size() > size
        && Collections.disjoint(read.subList(0, size), Set.copyOf(firstPage))
        && firstPage.contains(read.get(size));
  }

  /** An API that ignored the parameter would have repeated its page. This one may yet get more. */
  private boolean ends(List<Object> read) {
    return doubt == null && read.size() == firstPage.size() && isFirstPage(read);
  }

  private boolean isFirstPage(List<Object> read) {
    return Set.copyOf(read).equals(Set.copyOf(firstPage));
  }

  /** What a paginator reads; nothing if it fails. */
  private List<Object> attempt(Setting paginator) {
    List<Object> read;
    try {
      read = read(draft.withSource(paginator));
    } catch (Failure refusal) {
      // A refusal rules a paginator out, but a fault or a rate limit says nothing of it.
      if (doubt == null
          && (refusal instanceof RetriesExhausted || refusal instanceof FatalFailure)) {
        doubt = Failure.describe(refusal);
      }
      return List.of();
    }
    if (doubt == null && !Set.copyOf(firstPage).containsAll(read)) {
      doubt =
          "Other records came with %s. If there are no pages, write {type: single_page}"
              .formatted(paginator.value());
    }
    return read;
  }

  /** As many records as the first page has, and one more if there is one. */
  private List<Object> read(Draft paged) {
    return drafting.sample(paged, firstPage.size() + 1).records().stream()
        .map(this::identity)
        .toList();
  }

  private Object identity(RawRecord record) {
    return key.isEmpty()
        ? record.toObject()
        : key.stream().map(field -> FieldLookup.find(record, field)).toList();
  }
}
