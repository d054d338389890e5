package dev.pannier.config;

import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Where a route's records come from. */
public sealed interface SourceConfig
    permits FileConfig, HttpConfig, JdbcConfig, KafkaConfig, CamelConfig {
  /** The zone of times that carry none, where it is not the project's. */
  @Nullable ZoneId timezone();

  /** Whether Pannier asks the source for records, rather than being handed them. */
  default boolean isPolled() {
    return this instanceof HttpConfig || this instanceof JdbcConfig;
  }

  /** Whether a record can come again in other text, as it does when a file is saved another way. */
  default boolean mayRespell() {
    return this instanceof FileConfig;
  }

  /** The name of its connection in the settings, if it has one. */
  default @Nullable String connection() {
    return null;
  }
}
