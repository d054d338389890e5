package dev.pannier.alert.channel;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.alert.Alert;
import dev.pannier.config.AlertConfig.Webhook;
import dev.pannier.config.AlertConfig.Webhook.Format;
import dev.pannier.io.Json;
import dev.pannier.state.StoredJson;
import java.net.URI;
import java.util.Locale;

/**
 * An alert as a chat service takes it. Its text may quote a file's name or a server's words, so it
 * is sent in a way that mentions nobody and renders no markup.
 */
record WebhookMessage(URI address, JsonNode body) {
  /**
   * Discord refuses more than 2,000 characters, those of the code block included. Even when all are
   * escaped, this many are within Slack's 40,000 characters and the 28 KB of Teams.
   */
  private static final int LONGEST_TEXT = 1990;

  private static final int DISCORD_SUPPRESS_EMBEDS = 4;

  static WebhookMessage of(Webhook webhook, Alert alert) {
    URI address = URI.create(webhook.url());
    return switch (format(webhook)) {
      case JSON -> new WebhookMessage(address, Json.parse(StoredJson.write(alert)));
      case SLACK -> new WebhookMessage(address, slack(alert.text()));
      case TEAMS -> new WebhookMessage(address, teams(alert.text()));
      case DISCORD -> new WebhookMessage(discordAddress(webhook.url()), discord(alert.text()));
    };
  }

  static Format format(Webhook webhook) {
    return requireNonNullElse(webhook.format(), formatAt(URI.create(webhook.url())));
  }

  /** A Slack workflow is not a message: it takes the fields of the JSON as its variables. */
  private static Format formatAt(URI address) {
    String host = "." + address.getHost().toLowerCase(Locale.ROOT);
    if (host.matches("\\.hooks\\.slack(-gov)?\\.com")) {
      return address.getPath().matches("/(triggers|workflows)/.*") ? Format.JSON : Format.SLACK;
    }
    if (host.matches(".*\\.discord(app)?\\.com")) {
      return Format.DISCORD;
    }
    return host.matches(
            ".*\\.((webhook|outlook)\\.office(365)?\\.com|logic\\.azure\\.com|api\\.powerplatform\\.com)")
        ? Format.TEAMS
        : Format.JSON;
  }

  private static ObjectNode slack(String text) {
    return Json.object()
        .put("text", cut(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
        .put("mrkdwn", false)
        .put("unfurl_links", false)
        .put("unfurl_media", false);
  }

  /** An Adaptive Card, whose TextRun, unlike its TextBlock, is not Markdown. */
  private static ObjectNode teams(String text) {
    ObjectNode message = Json.object().put("type", "message");
    message
        .putArray("attachments")
        .addObject()
        .put("contentType", "application/vnd.microsoft.card.adaptive")
        .putObject("content")
        .put("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
        .put("type", "AdaptiveCard")
        .put("version", "1.2")
        .putArray("body")
        .addObject()
        .put("type", "RichTextBlock")
        .putArray("inlines")
        .addObject()
        .put("type", "TextRun")
        .put("text", cut(text));
    return message;
  }

  /** A code block, which a zero-width space after each backtick keeps the text from closing. */
  private static ObjectNode discord(String text) {
    ObjectNode message =
        Json.object()
            .put("content", "```\n" + cut(text.replace("`", "`\u200B")) + "\n```")
            .put("flags", DISCORD_SUPPRESS_EMBEDS);
    message.putObject("allowed_mentions").putArray("parse");
    return message;
  }

  /**
   * Without `wait`, Discord reports success for a message that it does not keep. The `/slack` form
   * of its address cannot turn mentions off.
   */
  private static URI discordAddress(String url) {
    String own = url.replaceFirst("#.*", "").replaceFirst("/slack/?(?=\\?|$)", "");
    return URI.create(
        own.matches(".*[?&]wait=.*") ? own : own + (own.contains("?") ? "&" : "?") + "wait=true");
  }

  private static String cut(String text) {
    if (text.length() <= LONGEST_TEXT) {
      return text;
    }
    boolean splitsPair = Character.isLowSurrogate(text.charAt(LONGEST_TEXT - 1));
    return text.substring(0, LONGEST_TEXT - (splitsPair ? 2 : 1)) + "…";
  }
}
