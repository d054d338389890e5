package dev.pannier.source;

import dev.pannier.config.Project;
import dev.pannier.warehouse.Warehouse;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** What a source may use. */
public final class SourceContext {
  private final Project project;
  private final Warehouse warehouse;
  private final CamelRoutes camel;
  private final Map<Class<?>, Object> shared = new HashMap<>();

  public SourceContext(Project project, Warehouse warehouse, CamelRoutes camel) {
    this.project = project;
    this.warehouse = warehouse;
    this.camel = camel;
  }

  public Project project() {
    return project;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  public CamelRoutes camel() {
    return camel;
  }

  /** The one instance of a type that all routes share, such as their connections. */
  public synchronized <T> T shared(Class<T> type, Supplier<T> create) {
    return type.cast(shared.computeIfAbsent(type, any -> create.get()));
  }
}
