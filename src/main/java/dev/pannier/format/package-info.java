/** Bytes to records: what is particular to each file format, and how a file spells its values. */
@NullMarked
package dev.pannier.format;

import org.jspecify.annotations.NullMarked;
