/** Applies accepted versions to a target's table, in set-based SQL. */
@NullMarked
package dev.pannier.load.strategy;

import org.jspecify.annotations.NullMarked;
