/** Picks the reader for a file, and unpacks and decodes it. */
@NullMarked
package dev.pannier.format.file;

import org.jspecify.annotations.NullMarked;
