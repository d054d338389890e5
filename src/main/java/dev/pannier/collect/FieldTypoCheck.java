package dev.pannier.collect;

import dev.pannier.error.Suggestions;
import dev.pannier.state.Mark;
import dev.pannier.state.StoredJson;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Looks for slips under `drop` and `deletes.flag`. No record need have such a field, so no other
 * check finds them, while the field that was meant is stored, or its record is not deleted. A name
 * is in doubt until a record has had it, or a person has accepted it.
 */
final class FieldTypoCheck {

  record Name(String option, String written, boolean seen) {}

  private FieldTypoCheck() {}

  static void check(
      Extract extract, ExtractGuard guard, List<Name> names, Collection<String> fields) {
    if (names.isEmpty()) {
      return;
    }
    String stored = extract.collector().recall(Mark.SETTLED_NAMES);
    List<String> earlier =
        stored == null ? List.of() : List.of(StoredJson.read(stored, String[].class));
    List<String> settled = new ArrayList<>();
    for (Name name : names) {
      if (name.seen() || earlier.contains(name.written())) {
        settled.add(name.written());
        continue;
      }
      Optional<String> meant = Suggestions.slipFor(name.written(), fields);
      if (meant.isPresent()) {
        guard.judgeSlip(name, meant.get());
        settled.add(name.written());
      } else if (stored == null) {
        String note = "no record has the field '%s' so far, which %s names.";
        extract.collector().report().note(note.formatted(name.written(), name.option()));
      }
    }
    if (stored == null || !settled.equals(earlier)) {
      extract.marks().put(Mark.SETTLED_NAMES, StoredJson.write(settled));
    }
  }
}
