package dev.pannier.web;

import dev.pannier.state.LoggedRun;
import dev.pannier.values.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** A bar for each run, oldest on the left, in the colour of its status. */
final class Chart {
  private static final int SLOTS = 30;
  private static final int HEIGHT = 100;

  private Chart() {}

  static Html small(List<LoggedRun> runs) {
    return bars("small", "Records received in each run", runs, LoggedRun::received);
  }

  static Html rowsAndDuration(List<LoggedRun> runs) {
    Function<LoggedRun, Long> millis = run -> run.took().toMillis();
    String most = Parts.count(highest(runs, LoggedRun::received));
    String longest = Durations.format(Duration.ofMillis(highest(runs, millis)));
    return Html.of(
        "<div class=\"charts\">%s%s</div>",
        figure("Records received", most, runs, LoggedRun::received),
        figure("Duration", longest, runs, millis));
  }

  private static Html figure(
      String title, String top, List<LoggedRun> runs, Function<LoggedRun, Long> value) {
    return Html.of(
        "<figure class=\"card\"><figcaption>%s per run <span class=\"dim\">highest"
            + " %s</span></figcaption>%s</figure>",
        title, top, bars("large", title, runs, value));
  }

  private static long highest(List<LoggedRun> runs, Function<LoggedRun, Long> value) {
    return runs.stream().map(value).max(Comparator.naturalOrder()).orElse(0L);
  }

  private static Html bars(
      String size, String label, List<LoggedRun> runs, Function<LoggedRun, Long> value) {
    long highest = Math.max(1, highest(runs, value));
    long lowest = size.equals("small") ? 14 : 3;
    return Html.of(
        "<svg class=\"%s\" role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %s %s\""
            + " preserveAspectRatio=\"none\">%s</svg>",
        size,
        label,
        SLOTS * 10,
        HEIGHT,
        Html.each(
            runs,
            run -> {
              long height = Math.max(lowest, value.apply(run) * HEIGHT / highest);
              return Html.of(
                  "<a href=\"/run?id=%s\" tabindex=\"-1\"><rect class=\"%s\" x=\"%s\" y=\"%s\""
                      + " width=\"8\" height=\"%s\"><title>#%s %s: %s received in"
                      + " %s</title></rect></a>",
                  run.id(),
                  run.status().written(),
                  (SLOTS - 1 - runs.indexOf(run)) * 10,
                  HEIGHT - height,
                  height,
                  run.id(),
                  run.status().written(),
                  Parts.count(run.received()),
                  Durations.format(run.took()));
            }));
  }
}
