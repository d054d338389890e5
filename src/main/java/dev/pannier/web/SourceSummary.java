package dev.pannier.web;

import dev.pannier.config.ConnectionConfig;
import dev.pannier.config.FileConfig;
import dev.pannier.config.FolderLocation;
import dev.pannier.config.HttpConfig;
import dev.pannier.config.JdbcConfig;
import dev.pannier.config.KafkaConfig;
import dev.pannier.config.Project;
import dev.pannier.config.Route;
import dev.pannier.config.SourceConfig;
import dev.pannier.error.Secrets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says where a route's records come from, with none of the keys that can hold a credential. */
final class SourceSummary {
  private final Map<String, String> facts = new LinkedHashMap<>();

  private SourceSummary() {}

  /** Each fact under its label. */
  static Map<String, String> of(Project project, Route route) {
    SourceSummary summary = new SourceSummary();
    SourceConfig source = route.config().source();
    Optional<ConnectionConfig> connection =
        Optional.ofNullable(source.connection()).map(project.settings().connections()::get);
    summary.add("Connection", source.connection());
    summary.addAddress("Server", connection.map(ConnectionConfig::baseUrl).orElse(null));
    summary.addAddress("Database", connection.map(ConnectionConfig::url).orElse(null));
    if (source instanceof FileConfig file) {
      FolderLocation folder = FolderLocation.of(project, route);
      boolean asWritten = folder instanceof FolderLocation.Local && file.connection() == null;
      summary.add("Folder", asWritten ? file.dir() : folder.address());
      summary.add("Files", file.include());
    } else if (source instanceof HttpConfig http) {
      summary.addAddress("API", http.url());
      summary.addAddress("Each ID", http.each() == null ? null : http.each().url());
    } else if (source instanceof JdbcConfig jdbc) {
      summary.addAddress("Database", jdbc.readsWarehouse() ? "the warehouse" : jdbc.url());
      summary.add("Table", jdbc.table());
      summary.add("Query", jdbc.query());
    } else if (source instanceof KafkaConfig kafka) {
      summary.add("Kafka topic", kafka.topic());
      summary.add("Brokers", String.join(", ", kafka.brokers()));
    } else {
      summary.add("Camel endpoint", "pannier:" + route.name());
    }
    summary.add(
        "Extract",
        route.isUndecided() ? "undecided" : route.extract().name().toLowerCase(Locale.ROOT));
    summary.add("Key", route.hasKey() ? String.join(", ", project.keyFields(route)) : null);
    return summary.facts;
  }

  private void add(String label, @Nullable String value) {
    if (value != null) {
      facts.put(label, Secrets.hide(value.strip()));
    }
  }

  /** Leaves out an address's login and its parameters. */
  private void addAddress(String label, @Nullable String address) {
    if (address != null) {
      add(
          label,
          Secrets.hide(address)
              .replaceFirst("(?<=://)[^/]*@|(?<=:thin:).*@", "")
              .replaceFirst("(?s)[?;].*", ""));
    }
  }
}
