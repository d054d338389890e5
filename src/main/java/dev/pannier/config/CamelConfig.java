package dev.pannier.config;

import dev.pannier.config.bind.Key;
import dev.pannier.config.bind.Variant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Records that the project's own Camel routes send to `pannier:<route>`. */
@Variant("camel")
public record CamelConfig(
    @Key(
            value =
                "Whether a seda:, an aggregator or a wire tap, which can lose messages, may stand"
                    + " ahead.",
            otherwise = "false")
        boolean allowLoss,
    @Key("The zone of times that carry none.") @Nullable ZoneId timezone)
    implements SourceConfig {}
