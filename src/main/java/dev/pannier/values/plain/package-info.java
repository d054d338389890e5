/**
 * A shortcut for plain cells, which stay UTF-8 bytes and skip Jackson and the general scanners.
 * Property tests hold it to the general result.
 */
@NullMarked
package dev.pannier.values.plain;

import org.jspecify.annotations.NullMarked;
