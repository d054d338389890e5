package dev.pannier.web;

import static java.util.Objects.requireNonNullElse;

import dev.pannier.error.Secrets;
import dev.pannier.state.QueueState;
import dev.pannier.state.QueueStore;
import dev.pannier.warehouse.Session;
import dev.pannier.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is held, and why. */
final class QueuePage {
  private static final int SHOWN = 200;
  private static final int LONGEST_RECORD = 4000;

  private QueuePage() {}

  /** The queue of one route, or of all for null. */
  static Html of(Warehouse warehouse, @Nullable String route) {

    QueueStore.Selection selection =
        new QueueStore.Selection(Stream.ofNullable(route).toList(), List.of());
    List<Html> rows = new ArrayList<>();
    long count;
    try (Session session = warehouse.open()) {
      QueueStore queue = new QueueStore(session);
      queue.list(selection, SHOWN, held -> rows.add(row(held)));
      count = queue.count(selection);
    }
    Html title =
        route == null
            ? Html.of("<h1>Queue</h1>")
            : Html.of(
                "<h1>Queue of %s</h1>%s",
                Parts.routeLink(route), Parts.button(Parts.address("/retry", route), "Retry all"));
    return Html.of(
        "<div class=\"title\">%s</div>%s%s",
        title,
        rows.isEmpty()
            ? Html.of("<p class=\"card empty\">Nothing is held.</p>")
            : Parts.table(
                "ID|State|Route|Reason and record|#Attempts|",
                Html.each(rows, Function.identity())),
        rows.size() < SHOWN
            ? Html.NONE
            : Html.of(
                "<p class=\"dim\">These are the oldest %s of %s. The view pannier.queue has"
                    + " all.</p>",
                SHOWN, Parts.count(count)));
  }

  private static Html row(QueueStore.Held held) {
    String record = Secrets.hide(requireNonNullElse(held.record(), "(a deletion)"));
    return Html.of(
        "<tr><td>%s</td><td>%s</td><td>%s<small>%s</small></td><td"
            + " class=\"wide\">%s<pre>%s</pre></td>%s<td class=\"number\">%s</td></tr>",
        held.id(),
        Parts.badge(held.state().written()),
        Parts.routeLink(held.route()),
        held.target(),
        Secrets.hide(held.reason()),
        record.length() > LONGEST_RECORD ? record.substring(0, LONGEST_RECORD) + "…" : record,
        Parts.numberCell(held.attempts()),
        held.state() == QueueState.DEAD
            ? Parts.button(Parts.address("/retry", held.route()) + "&id=" + held.id(), "Retry")
            : Html.NONE);
  }
}
