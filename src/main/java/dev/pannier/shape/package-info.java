/** Records to typed rows: which fields a target has, and their types. Nothing here does I/O. */
@NullMarked
package dev.pannier.shape;

import org.jspecify.annotations.NullMarked;
