package dev.pannier.source.fanout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pannier.values.Spelling;
import java.util.List;

/** Fetches the records of listed IDs, or of parents. Several threads call it at once. */
public interface DetailFetcher {
  /** A few words for messages, with no credential and no record's values. */
  String name();

  /** The fields of a listed object or a parent that a fetch needs. */
  List<String> fields();

  /** How many IDs or parents one call takes. */
  int batch();

  int concurrency();

  Spelling spelling();

  /**
   * Fetches for each of the keys, which hold the {@link #fields}.
   *
   * @throws FatalFailure if no other fetch can succeed either; any other failure is this call's own
   */
  void fetch(List<ObjectNode> fetchKeys, FetchResult into);
}
