/** Applies a target's SQL and lookups to staged rows, and holds those that cannot load. */
@NullMarked
package dev.pannier.load.rules;

import org.jspecify.annotations.NullMarked;
