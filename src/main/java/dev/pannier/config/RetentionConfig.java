package dev.pannier.config;

import dev.pannier.config.bind.Key;
import java.time.Duration;

/** How long what is not needed for loading is kept. */
public record RetentionConfig(
    @Key(value = "How long a file is kept once it is archived.", otherwise = "90d")
        Duration archive,
    @Key(value = "How long a run stays in the run log.", otherwise = "400d") Duration runs) {}
