/** Finds a table among its titles and notes, and settles how it spells its values. */
@NullMarked
package dev.pannier.format.table;

import org.jspecify.annotations.NullMarked;
