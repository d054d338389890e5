/** Fetches the records of many listed IDs, or of many parents, into one extract. */
@NullMarked
package dev.pannier.source.fanout;

import org.jspecify.annotations.NullMarked;
