package dev.pannier.config;

import java.time.ZoneId;
import java.util.Map;

/** The contents of `config/pannier.yaml`. */
public record Settings(
    @Key(value = "The database that holds the PSA and the targets.", otherwise = "{}")
        WarehouseConfig warehouse,
    @Key(
            value = "The zone of schedules, snapshot periods and times that carry none.",
            otherwise = "UTC")
        ZoneId timezone,
    @Key("Settings that routes share, by name.") Map<String, ConnectionConfig> connections) {}
