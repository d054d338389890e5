package dev.pannier.web;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Markup. Whatever else is put into it is escaped, so that text can only ever be text. */
record Html(String markup) {
  static final Html NONE = new Html("");

  /** Fills each `%s` of a template. */
  static Html of(String template, @Nullable Object... values) {
    return new Html(
        String.format(Locale.ROOT, template, Stream.of(values).map(Html::write).toArray()));
  }

  static <T> Html each(Collection<T> items, Function<T, Html> item) {
    return new Html(items.stream().map(item).map(Html::markup).collect(joining()));
  }

  private static String write(@Nullable Object value) {
    if (value instanceof Html html) {
      return html.markup;
    }
    return Objects.toString(value, "")
        .replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }
}
