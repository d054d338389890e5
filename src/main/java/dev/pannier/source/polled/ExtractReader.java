package dev.pannier.source.polled;

import dev.pannier.collect.Extract;
import dev.pannier.record.RawRecord;
import java.util.List;
import java.util.stream.Stream;

/** One of the ways to fill a route's extracts: a plain query, an ID list, or a parent's details. */
public interface ExtractReader {

  /** Fills the extract and commits it. */
  void collect(Extract extract, ReadPlan plan);

  /** The first records in the ranges, without touching the warehouse's state. */
  List<RawRecord> sample(Stream<Range> ranges, int limit);
}
