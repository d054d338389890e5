package dev.pannier.add;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user has asked for.
 *
 * @param source a path, a URL or the name of a connection
 * @param extract what each file holds, if the user has said
 * @param tables globs for a database's tables
 * @param options of the source, by key
 * @param headers of an API's request, by name
 */
public record AddRequest(
    String source,
    @Nullable String name,
    @Nullable String connection,
    @Nullable Extract extract,
    List<String> tables,
    Map<String, String> options,
    Map<String, String> headers) {

  public enum Extract {
    FULL,
    DELTA
  }

  /** For a source that names a folder's connection: the request for that folder. */
  AddRequest ofWholeConnection() {
    return new AddRequest("", name, source, extract, tables, options, headers);
  }

  /** Leaves out everything, since any part may be a credential. */
  @Override
  public String toString() {
    return "a request to add routes";
  }
}
