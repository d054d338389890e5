package dev.pannier.config;

import dev.pannier.config.bind.Key;
import java.util.Map;

/** The route whose records this one fetches the details of. */
public record Parent(
    @Key("The parent route.") String route,
    @Key("Over JDBC: our columns, each with the parent's field that it equals.")
        Map<String, String> match) {
  public static Parent parse(String route) {
    return new Parent(route, Map.of());
  }
}
