package dev.pannier.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pannier.state.LoggedRun;
import dev.pannier.values.Durations;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The small pieces that pages share. */
final class Parts {
  private Parts() {}

  static Html page(String title, String project, Html body) {
    return Html.of(
        """
        <!doctype html>
        <html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
        <title>%s · Pannier</title><link rel="icon" href="data:,"><link rel="stylesheet" href="/page.css"><script src="/page.js" defer></script></head>
        <body><header><a class="brand" href="/">Pannier</a><span class="project">%s</span>
        <nav><a href="/">Routes</a><a href="/queue">Queue</a><a href="/metrics">Metrics</a></nav></header>
        <p id="offline" class="banner" hidden>Pannier does not answer. What you see is how things last stood.</p>
        <main>%s</main></body></html>
        """,
        title, project, body);
  }

  static String address(String path, String route) {
    return path + "?route=" + URLEncoder.encode(route, UTF_8);
  }

  static Html routeLink(String route) {
    return Html.of("<a class=\"name\" href=\"%s\">%s</a>", address("/route", route), route);
  }

  static Html button(String action, String label) {
    return Html.of("<form method=\"post\" action=\"%s\"><button>%s</button></form>", action, label);
  }

  /** A status in a word. The page's style knows each of the words. */
  static Html badge(String word) {
    return Html.of("<span class=\"badge %s\">%s</span>", word, word);
  }

  static Html banner(@Nullable String text) {
    return text == null ? Html.NONE : Html.of("<p class=\"banner\">%s</p>", text);
  }

  static Html time(@Nullable Instant time) {
    if (time == null) {
      return Html.of("<span class=\"dim\">never</span>");
    }
    Duration age = Duration.between(time, Instant.now());
    String span = Durations.format(age.abs().plusSeconds(1).truncatedTo(ChronoUnit.SECONDS));
    Instant exact = time.truncatedTo(ChronoUnit.SECONDS);
    return Html.of(
        "<time datetime=\"%s\" title=\"%s\">%s</time>",
        exact, exact, age.isNegative() ? "in " + span : span + " ago");
  }

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static Html numberCell(long count) {
    return Html.of("<td class=\"number%s\">%s</td>", count == 0 ? " dim" : "", count(count));
  }

  static Html tile(String label, Object value, String tone) {
    return Html.of("<div class=\"tile %s\"><b>%s</b><span>%s</span></div>", tone, value, label);
  }

  /** The headings are separated by bars. One that begins with # stands over numbers. */
  static Html table(String headings, Html rows) {
    return Html.of(
        "<div class=\"card\"><table><thead><tr>%s</tr></thead><tbody>%s</tbody></table></div>",
        Html.each(List.of(headings.split("\\|", -1)), Parts::heading), rows);
  }

  private static Html heading(String text) {
    return Html.of(
        "<th class=\"%s\">%s</th>", text.startsWith("#") ? "number" : "", text.replace("#", ""));
  }

  static Html runs(List<LoggedRun> runs) {
    if (runs.isEmpty()) {
      return Html.of("<p class=\"card empty\">Nothing has run yet.</p>");
    }
    return table(
        "Run|Route|Status|Began|#Took|#Received|#Changed|#Deleted|#Loaded|Says",
        Html.each(runs, Parts::row));
  }

  private static Html row(LoggedRun run) {
    return Html.of(
        "<tr><td><a href=\"/run?id=%1$s\">#%1$s</a></td><td>%2$s</td><td>%3$s</td><td>%4$s</td>"
            + "<td class=\"number\">%5$s</td>%6$s<td class=\"says\" title=\"%7$s\">%7$s</td></tr>",
        run.id(),
        routeLink(run.route()),
        badge(run.status().written()),
        time(run.startedAt()),
        run.finishedAt() == null ? "" : Durations.format(run.took()),
        Html.each(LoggedRun.COUNTS, name -> numberCell(run.count(name))),
        run.error());
  }
}
