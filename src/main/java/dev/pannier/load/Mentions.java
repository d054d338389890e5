package dev.pannier.load;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.config.Project;
import dev.pannier.config.Target;
import dev.pannier.config.TargetConfig;
import dev.pannier.shape.ColumnType;
import dev.pannier.shape.FieldRules;
import dev.pannier.shape.Names;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which names a target's SQL uses. */
final class Mentions {
  private static final Pattern WORD =
      Pattern.compile("'(?:[^']|'')*+'|\"((?:[^\"]|\"\")++)\"|([\\p{L}_][\\p{L}\\p{M}\\p{N}_]*)");

  private Mentions() {}

  /** Every identifier in an expression. Keywords and functions among them do no harm. */
  static Set<String> in(@Nullable String sql) {
    Set<String> names = new LinkedHashSet<>();
    Matcher word = WORD.matcher(requireNonNullElse(sql, ""));
    while (word.find()) {
      if (word.group(1) != null) {
        names.add(word.group(1).replace("\"\"", "\""));
      } else if (word.group(2) != null) {
        names.add(word.group(2).toLowerCase(Locale.ROOT));
      }
    }
    return names;
  }

  static Set<String> inRules(TargetConfig config) {
    Set<String> names = new LinkedHashSet<>();
    Stream.of(
            config.derive().values().stream(),
            config.check().stream(),
            Stream.ofNullable(config.where()),
            Stream.ofNullable(config.require()))
        .flatMap(Function.identity())
        .forEach(sql -> names.addAll(in(sql)));
    return names;
  }

  /** What shaping needs to know of a target. */
  static FieldRules fieldRules(Project project, Target target, Map<String, ColumnType> existing) {
    TargetConfig config = target.config();
    Set<String> mentioned = inRules(config);
    config
        .lookups()
        .values()
        .forEach(
            lookup -> {
              mentioned.addAll(lookup.match().keySet());
              Stream.ofNullable(lookup.at()).forEach(mentioned::add);
            });
    Set<String> reserved = new HashSet<>();
    // A derived column that uses its own name takes that field's place.
    config
        .derive()
        .forEach(
            (name, sql) -> {
              if (!in(sql).contains(Names.column(name))) {
                reserved.add(Names.column(name));
              }
            });
    Stream.concat(config.lookups().keySet().stream(), Stream.ofNullable(config.surrogateKey()))
        .map(Names::column)
        .forEach(reserved::add);
    Map<String, ColumnType> declared = new LinkedHashMap<>(config.columns());
    config.derive().keySet().forEach(declared::remove);
    return new FieldRules(
        declared,
        config.select(),
        config.exclude(),
        config.rename(),
        project.keyFields(project.route(target.route())),
        config.unnest(),
        config.newColumns(),
        mentioned,
        reserved,
        existing);
  }
}
