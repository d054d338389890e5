package dev.pannier.web;

import dev.pannier.app.QueueActions;
import dev.pannier.config.Project;
import dev.pannier.error.Plural;
import dev.pannier.error.Secrets;
import dev.pannier.state.QueueCauses;
import dev.pannier.state.QueueState;
import dev.pannier.state.QueueStore;
import java.util.Optional;

/**
 * A cause of the queue, as a page shows it.
 *
 * @param obstacle why a retry cannot help, if it cannot
 */
record CauseView(QueueCauses.Cause cause, boolean hasRoute, Optional<String> obstacle) {
  static CauseView of(Project project, QueueCauses.Cause cause) {
    return new CauseView(
        cause, project.hasRoute(cause.route()), QueueActions.obstacleToRetry(project, cause));
  }

  /** The entries that an address means, as {@link #address} and {@link EntryView} write it. */
  static QueueStore.Selection selection(Address address) {
    return new QueueStore.Selection(
        address.get("route").stream().toList(),
        address.number("id").stream().toList(),
        address.get("cause").orElse(null),
        address.number("last").orElse(Long.MAX_VALUE));
  }

  String text() {
    return Display.sentence(Secrets.hide(cause.text()));
  }

  String amount() {
    return cause.state() == QueueState.DEAD
        ? Plural.count(cause.count(), "dead letter")
        : Plural.count(cause.count(), "waiting record");
  }

  Address list() {
    return Address.queue(cause.route()).with("cause", cause.id());
  }

  /** An action on the entries that are counted here, and on none that come later. */
  Address address(String action) {
    return new Address(action, list().parameters()).with("last", cause.lastId());
  }
}
