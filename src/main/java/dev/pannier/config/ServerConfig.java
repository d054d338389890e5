package dev.pannier.config;

import dev.pannier.config.bind.InvalidKey;
import dev.pannier.config.bind.Key;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where `serve` shows its web page. */
public record ServerConfig(
    @Key(value = "The address to listen on. Any but loopback needs token.", otherwise = "127.0.0.1")
        String host,
    @Key(value = "The port.", otherwise = "8470") int port,
    @Key(value = "What a visitor must give, as a bearer token or as the password.", secret = true)
        @Nullable String token) {
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|::1|\\[::1]");

  public ServerConfig {
    InvalidKey.unless(port >= 1 && port <= 65_535, "port", "port is from 1 to 65535");
    InvalidKey.unless(token == null || !token.isBlank(), "token", "token is empty");
    InvalidKey.unless(
        token != null || isLoopback(host),
        "host",
        "the page shows records and runs routes, so any host but 127.0.0.1 needs token");
  }

  /** Whether a name means this machine, judged without asking DNS. */
  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host).matches();
  }
}
