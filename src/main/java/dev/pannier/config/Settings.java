package dev.pannier.config;

import dev.pannier.config.bind.Key;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/** The contents of `config/pannier.yaml`. */
public record Settings(
    @Key(value = "The database that holds the PSA and the targets.", otherwise = "{}")
        WarehouseConfig warehouse,
    @Key(
            value = "The zone of schedules, snapshot periods and times that carry none.",
            otherwise = "UTC")
        ZoneId timezone,
    @Key("Settings that routes share, by name.") Map<String, ConnectionConfig> connections,
    @Key("Where to say that a route has failed, or recovered.") List<AlertConfig> alerts,
    @Key(value = "How long archived files and the run log are kept.", otherwise = "{}")
        RetentionConfig retention,
    @Key(value = "Where serve shows its web page.", otherwise = "{}") ServerConfig server) {

  public Settings with(WarehouseConfig other) {
    return new Settings(other, timezone, connections, alerts, retention, server);
  }
}
