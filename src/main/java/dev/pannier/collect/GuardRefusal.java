package dev.pannier.collect;

import dev.pannier.common.Failure;
import java.util.Locale;

/** A full extract or key list would delete too much. Nothing of it was stored. */
public final class GuardRefusal extends Failure {
  GuardRefusal(String extract, long before, long after) {
    super(
        String.format(
            Locale.ROOT,
            "%s would leave %,d of %,d live records, so nothing was changed. If the others are"
                + " really gone, run with --allow-deletes; deletes: {max_shrink: 100%%} turns this"
                + " guard off.",
            extract,
            after,
            before));
  }
}
