package dev.pannier.source.jdbc;

import dev.pannier.shape.Names;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a route has to say about how the columns that it reads are written. */
record RouteColumns(@Nullable String cursorField, Format1Values format1) {
  boolean isCursor(String column) {
    return cursorField != null && Names.closeness(cursorField, List.of(column)) > 0;
  }
}
