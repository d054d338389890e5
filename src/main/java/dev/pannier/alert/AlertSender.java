package dev.pannier.alert;

import dev.pannier.config.AlertConfig;

/** Reaches the channels. Each method throws a {@link Failure} that holds no credential. */
public interface AlertSender {
  /** Returns once the channel has taken the alert. It is tried only once. */
  void send(AlertConfig channel, Alert alert);

  /** Tries the channel's connection without sending, and says in a few words what it found. */
  String check(AlertConfig channel);
}
