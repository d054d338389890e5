package dev.pannier.values;

import java.util.Locale;

/** An enum whose constants are written and stored as their names in lower case. */
public interface Written {
  String name();

  default String written() {
    return name().toLowerCase(Locale.ROOT);
  }
}
