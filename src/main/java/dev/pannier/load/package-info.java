/** From the PSA to target tables: strategies, lookups and the queue. */
@NullMarked
package dev.pannier.load;

import org.jspecify.annotations.NullMarked;
