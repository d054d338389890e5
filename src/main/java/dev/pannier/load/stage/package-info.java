/** Reads pending versions from the PSA, and types them into a temporary table. */
@NullMarked
package dev.pannier.load.stage;

import org.jspecify.annotations.NullMarked;
