package dev.pannier.alert;

import dev.pannier.alert.channel.EmailChannel;
import dev.pannier.alert.channel.WebhookChannel;
import dev.pannier.config.AlertConfig;
import dev.pannier.error.Failure;

/** Tries an alert channel's connection, and sends no alert. */
public final class AlertCheck {
  private AlertCheck() {}

  /** Says in a few words what it found. */
  public static String of(AlertConfig channel) {
    try {
      return channel instanceof AlertConfig.Email email
          ? EmailChannel.check(email)
          : WebhookChannel.check((AlertConfig.Webhook) channel);
    } catch (Failure e) {
      throw new Failure(Failure.describe(e) + ". Check alerts in config/pannier.yaml.", e);
    }
  }
}
