package dev.pannier.collect;

import org.jspecify.annotations.Nullable;

/** What a commit attends to for a file that may be cut off, comes out of turn, or has grown. */
record FileChecks(
    @Nullable UnterminatedLine openEnd,
    @Nullable LaterFiles later,
    @Nullable TruncatedRecord cutRecord) {}
