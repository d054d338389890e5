/** Extracts, the PSA, watermarks and deletions. Collecting judges no value. */
@NullMarked
package dev.pannier.collect;

import org.jspecify.annotations.NullMarked;
