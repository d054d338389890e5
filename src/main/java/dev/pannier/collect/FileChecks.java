package dev.pannier.collect;

import org.jspecify.annotations.Nullable;

/** What a commit attends to for a file that may be cut off, comes out of turn, or has grown. */
record FileChecks(
    @Nullable OpenEnd openEnd, @Nullable LaterFiles later, @Nullable CutRecord cutRecord) {}
