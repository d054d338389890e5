package dev.pannier.observe;

import dev.pannier.common.Failure;
import dev.pannier.config.AlertConfig;

/** Tries an alert channel's connection, and sends no alert. */
public final class AlertCheck {
  private AlertCheck() {}

  /** Says in a few words what it found. */
  public static String of(AlertConfig channel) {
    try {
      return channel instanceof AlertConfig.Email email
          ? EmailAlerts.check(email)
          : WebhookAlerts.check((AlertConfig.Webhook) channel);
    } catch (Failure e) {
      throw new Failure(Failure.describe(e) + ". Check alerts in config/pannier.yaml.", e);
    }
  }
}
