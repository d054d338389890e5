package dev.pannier.add;

import static java.util.stream.Collectors.toSet;

import dev.pannier.error.Failure;
import dev.pannier.error.UsageFailure;
import dev.pannier.format.MalformedInput;
import dev.pannier.source.Source;
import dev.pannier.values.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a draft's first file holds, once the options that it needs are guessed or marked as gaps.
 *
 * @param sample null if the file cannot be read until a gap is filled
 * @param members the data files of a zip that has several, of which the draft names none
 */
record FileSample(Draft draft, Source.@Nullable Sample sample, List<String> members) {
  /** The readers go through the whole file anyway, but these records are held in memory. */
  private static final int RECORDS = 20_000;

  /** Values that let the rest of a file be judged, and never reach the route's file. */
  private static final Map<String, String> MEANWHILE =
      Map.of("encoding", "iso-8859-1", "date_format", "dd/MM/yyyy", "decimal_mark", "\".\"");

  FileSample(Draft draft, Source.@Nullable Sample sample) {
    this(draft, sample, List.of());
  }

  static FileSample of(Draft draft, Drafting drafting) {
    try {
      return new FileSample(draft, drafting.sample(draft, RECORDS));
    } catch (UsageFailure wrongOption) {
      throw wrongOption;
    } catch (Failure refusal) {
      String message = Failure.describe(refusal);
      Optional<MalformedInput.Remedy> remedy =
          MalformedInput.remedyFor(refusal).filter(each -> !draft.hasSource(each.option()));
      if (remedy.isEmpty()) {
        if (draft.hasGaps()) {
          return new FileSample(draft, null);
        }
        throw refusal;
      }
      String option = remedy.get().option();
      List<String> choices = remedy.get().choices();
      if (option.equals("member") && !choices.isEmpty()) {
        return new FileSample(draft, null, choices);
      }
      Setting setting =
          choices.size() == 1
              ? Setting.of(
                  option, choices.get(0), "what the file holds, whatever its extension says")
              : new Setting(Setting.Kind.GAP, option, MEANWHILE.getOrDefault(option, ""), message);
      Draft amended = draft.withSource(setting);
      return setting.value().isEmpty() ? new FileSample(amended, null) : of(amended, drafting);
    }
  }

  FileSample with(Draft other) {
    return new FileSample(other, sample, members);
  }

  /** Whether this option is a gap. */
  boolean lacks(String option) {
    return draft.undecided().stream().anyMatch(setting -> setting.key().equals(option));
  }

  /** The fields of its first record, or a zip's tables, in a form to compare; none if not known. */
  Set<String> fields() {
    if (!members.isEmpty()) {
      return Set.copyOf(MemberDrafts.tablesAmong(members).keySet());
    }
    return sample == null || sample.records().isEmpty()
        ? Set.of()
        : sample.records().get(0).names().stream().map(Names::loose).collect(toSet());
  }

  /** The values of the key that its records suggest; none if they suggest no key. */
  Stream<List<String>> keys() {
    return sample == null
        ? Stream.empty()
        : KeyGuess.of(sample, List.of(draft.name())).valuesIn(sample);
  }

  /** The draft, with its key. */
  Draft withKey(List<String> subjects) {
    if (sample == null) {
      String doubt =
          "no record can be read yet. Name the key, or delete this file and give pannier add the"
              + " option above, as --set KEY=VALUE";
      return draft.with(Setting.suggested("primary_key", "FIELD", doubt));
    }
    return draft.with(KeyGuess.of(sample, subjects).setting());
  }
}
