/** What APIs and databases share: ranges and windows, passes over pages, and lists of keys. */
@NullMarked
package dev.pannier.source.polled;

import org.jspecify.annotations.NullMarked;
