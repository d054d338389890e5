/** Bytes to records. This is what all formats share, and each subpackage reads one. */
@NullMarked
package dev.pannier.format;

import org.jspecify.annotations.NullMarked;
