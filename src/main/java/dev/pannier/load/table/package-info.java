/** A target table's columns and keys, and how they change. */
@NullMarked
package dev.pannier.load.table;

import org.jspecify.annotations.NullMarked;
