/** What APIs and databases share: ranges and windows, lists of keys, and the fan-out. */
@NullMarked
package dev.pannier.source.polled;

import org.jspecify.annotations.NullMarked;
