package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import dev.pannier.config.bind.Variant;
import dev.pannier.io.Proxies;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Somewhere that alerts go. */
public sealed interface AlertConfig permits AlertConfig.Webhook, AlertConfig.Email {
  @Variant("webhook")
  record Webhook(
      @Key(value = "Where each alert is posted.", secret = true) String url,
      @Key("The shape of the body. Left out, it follows from the address, or else is json.")
          @Nullable Format format,
      Proxies proxies)
      implements AlertConfig {
    public enum Format {
      JSON,
      SLACK,
      TEAMS,
      DISCORD
    }

    public Webhook {
      InvalidKey.unless(
          isWebAddress(url), "url", "a webhook's url must be a valid http:// or https:// address");
    }

    private static boolean isWebAddress(String url) {
      try {
        return url.matches("https?://.*") && URI.create(url).getHost() != null;
      } catch (IllegalArgumentException e) {
        return false;
      }
    }
  }

  @Variant("email")
  record Email(
      @Key("The SMTP server.") String host,
      @Key(
              value = "Its port. 465 speaks TLS from the start, and others use STARTTLS.",
              otherwise = "587")
          int port,
      @Key("The user to sign in as.") @Nullable String user,
      @Key(value = "That user's password.", secret = true) @Nullable String password,
      @Key(
              "true insists on TLS and false never uses it. Left out, TLS is used where it is"
                  + " offered, and insisted on before a password leaves this machine.")
          @Nullable Boolean tls,
      @Key("The sender's address.") String from,
      @Key("The recipients' addresses.") List<String> to)
      implements AlertConfig {
    public Email {
      InvalidKey.unless(port >= 1 && port <= 65_535, "port", "port is from 1 to 65535");
      InvalidKey.unless(
          (user == null) == (password == null), "user", "user and password go together");
      InvalidKey.unless(from.contains("@"), "from", "from must be an email address");
      InvalidKey.unless(
          !to.isEmpty() && to.stream().allMatch(address -> address.contains("@")),
          "to",
          "email needs 'to': one or more email addresses");
    }
  }
}
