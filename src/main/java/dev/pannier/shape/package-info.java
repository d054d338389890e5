/** Names, types and values. Nothing here does I/O. */
@NullMarked
package dev.pannier.shape;

import org.jspecify.annotations.NullMarked;
