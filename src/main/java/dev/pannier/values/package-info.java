/** How names, numbers and dates are spelled, and what they mean. Nothing here does I/O. */
@NullMarked
package dev.pannier.values;

import org.jspecify.annotations.NullMarked;
